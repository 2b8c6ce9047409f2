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
INSERT INTO public.key_versions VALUES ('ecdsa-p256', 1, '\x3059301306072a8648ce3d020106082a8648ce3d030107034200044f3e164b6131b7be15919320afae7f3c44ff096a9ae12a07b5127a856df7dc9a2533a74bee1e8c2d09f9709f9b16bb74f4db6967dbb6b953fcc45e9ec7d055e1', '\x00000000015957f1e9292c75153a6cd368353b7b894bd0ce57eaf130d6150b1b0821f23f7bcae0c206e2fefc7fcc63326ea85d7d214af52782079b8d3c76d14f00', 1798572986769144, 1, 0);
INSERT INTO public.key_versions VALUES ('versions', 1, '\x302a300506032b657003210088f9a46926399049a4a72e5923651bf145b918b448a23eb13d242c6e53eac4ff', '\x0000000001f07252d983ba93e4409a28641474ec8b05bc6f78ddc6d928a802f69f', 1798572987105738, 4, 1798572987405080);
INSERT INTO public.key_versions VALUES ('versions', 2, '\x302a300506032b657003210032f6483ba5fa2a316731404be2aca361bc08b97b37869404bdd7bd487b29655f', '\x00000000018f2a6e037421ed03a83fb47ef2d2574c1e25d137b2266eb6109b978d5d2740e159b418f2d701b30fecb70cfdefa98f2d9045155bd994e3c0609c6b1d', 1798572987155330, 2, 0);
INSERT INTO public.key_versions VALUES ('versions', 3, '\x302a300506032b6570032100de4efa3390e63ef5da86d1f4c0194477ab7a04ad139a663a62bee0e53ad0d6f1', '\x00000000014f94a4ade3f0ae41ab2b6db1217a63f22591e6b72a399e45eaea31c91219e00194b42dd93eb832fd21b18e6b7e2b933f5011dce18bd78b70a075bca3', 1798572987211617, 1, 0);
INSERT INTO public.keys VALUES ('ecdsa-p256', 'ecdsa-p256', 1, 1798572986769144);
INSERT INTO public.keys VALUES ('versions', 'ed25519', 3, 1798572987105738);
INSERT INTO public.schema_version VALUES (1);
INSERT INTO public.store VALUES (1, '\x06ad42aa9ead191f01e8b0fdf050c431d216e5c09ef7588787181b1a6a419355e2f4777cc2a4ace175b57cf7a043e8096200b0adc8ddf1270fc2d04f270652090d24b0daf5', 0);
ALTER TABLE ONLY public.key_versions
    ADD CONSTRAINT key_versions_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.store
    ADD CONSTRAINT store_pkey PRIMARY KEY (id);
CREATE INDEX destructions ON public.key_versions USING btree (destroy_us) WHERE (state = 3);
ALTER TABLE ONLY public.key_versions
    ADD CONSTRAINT key_versions_name_fkey FOREIGN KEY (name) REFERENCES public.keys(name);
