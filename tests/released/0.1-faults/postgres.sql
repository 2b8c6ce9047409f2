SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.key_versions (
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    public_key bytea NOT NULL,
    sealed_private_key bytea NOT NULL,
    created_us bigint NOT NULL,
    state bigint NOT NULL,
    destroy_us bigint NOT NULL
);
CREATE TABLE public.keys (
    name text NOT NULL COLLATE pg_catalog."C",
    algorithm text NOT NULL COLLATE pg_catalog."C",
    current_version bigint NOT NULL,
    created_us bigint NOT NULL
);
CREATE TABLE public.schema_version (
    version bigint NOT NULL
);
CREATE TABLE public.store (
    id bigint NOT NULL,
    sealed_store_keys bytea NOT NULL,
    revision bigint NOT NULL,
    CONSTRAINT store_id_check CHECK ((id = 1))
);
INSERT INTO public.key_versions VALUES ('ed25519', 1, '\x302a300506032b65700321007432ea07ec9ec6282966053d52357af41fd3c590d3d657b2a465cb53721321f2', '\x0000000001a2998bcef9ff92cd43d45eca2cb325154f9f5f88444c84fb69ceb3eaa3d8efaa87e2f7fc5d4f1a4025952cbd5a06c871d92a501128f93439a529eec0', 1798543897458054, 1, 0);
INSERT INTO public.key_versions VALUES ('versions', 1, '\x302a300506032b6570032100a8ef067f30f9e6fcc0c3f2cd6159a685b6838c1a626c2c0e5e51e1bf1d11d83b', '\x0000000001a2baf0d90d73d35333c4fa4ce64dfc8ab354d19260a44774f4f91118', 1798543897641398, 4, 1798543897981911);
INSERT INTO public.key_versions VALUES ('versions', 2, '\x302a300506032b6570032100b365b61bc2e99eccfafeab302cc6d28ee86bcc6c184fc1f7583edef8c2223c70', '\x0000000001fcdbd4ce76608d3ae5d4be20e69d75f22765988cb06c89e21e867a9c4363cc21e333ed588de4c6dbaa78179c51836ced6b5a274478a7b511a889f2cd', 1798543897709839, 2, 0);
INSERT INTO public.key_versions VALUES ('versions', 3, '\x302a300506032b6570032100bcf0b133bc871a0be04b59a8c807cd19b17db044751c167ad3983e273fbcd346', '\x00000000010d3cd616cbbfbdedb96eb9ee7bab18a85f80b7623a28538209eb36a4eed41e2801266c7c118b736e9426573fcb8c43aa4b675cc35bc756e00add7d04', 1798543897772043, 1, 0);
INSERT INTO public.keys VALUES ('ed25519', 'ed25519', 1, 1798543897458054);
INSERT INTO public.keys VALUES ('versions', 'ed25519', 3, 1798543897641398);
INSERT INTO public.schema_version VALUES (1);
INSERT INTO public.store VALUES (1, '\xcdcdc299e6caff8a01bf3287949051ad88a4099a49c302f2bb7b1e26e3a5d5d21ef9b6f81bf70bd5a704b15a890ca107edc58aa99a9a5834aeaa6cab005161c34a08518cf3', 0);
ALTER TABLE ONLY public.key_versions
    ADD CONSTRAINT key_versions_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (id);
CREATE INDEX destructions ON public.key_versions USING btree (destroy_us) WHERE (state = 3);
ALTER TABLE ONLY public.key_versions
    ADD CONSTRAINT key_versions_name_fkey FOREIGN KEY (name) REFERENCES public.keys(name);
