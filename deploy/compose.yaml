# Start with deploy/up, which makes the files in secrets/. See docs/guides/deploying.md.
# Both docker-compose 1.29 and Compose 2 must read this file.

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

x-isosign: &isosign
  <<: *confined
  image: ${ISOSIGN_IMAGE:-isosign}
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      BASE_IMAGE: ${ISOSIGN_BASE_IMAGE:-debian:13-slim}

x-server-settings: &server-settings
  ISOSIGN_LISTEN: 0.0.0.0:50051
  ISOSIGN_METRICS_LISTEN: 0.0.0.0:9464
  ISOSIGN_MASTER_KEY_FILE: /run/secrets/master_key
  ISOSIGN_POLICY: /etc/isosign-policy/policy.txt
  ISOSIGN_ALLOW_BROKEN: ${ISOSIGN_ALLOW_BROKEN:-false}
  ISOSIGN_DEFAULT_ALGORITHM: ${ISOSIGN_DEFAULT_ALGORITHM:-sqisign-p324-ed25519}
  # These are for the health check. The server's flags override the first two.
  ISOSIGN_TLS_CERT: /etc/isosign/local.crt
  ISOSIGN_TLS_KEY: /etc/isosign/local.key
  ISOSIGN_TLS_CA: /etc/isosign/ca.crt

x-server: &server
  <<: *isosign
  command:
    - isosignd
    - --tls-cert=/etc/isosign/server.crt
    - --tls-key=/etc/isosign/server.key
  restart: unless-stopped

x-client-settings: &client-settings
  ISOSIGN_SERVER: ${ISOSIGN_SERVICE:-isosignd}:50051
  ISOSIGN_TLS_CA: /etc/isosign/ca.crt

services:
  isosignd:
    <<: *server
    environment:
      <<: *server-settings
      ISOSIGN_AUDIT_LOG: /var/log/isosign/audit.log
    secrets: [master_key]
    volumes:
      - keys:/var/lib/isosign
      - audit:/var/log/isosign
      - ./policy:/etc/isosign-policy:ro
      - ./secrets/isosignd:/etc/isosign:ro
    ports: ["127.0.0.1:${ISOSIGN_PORT:-50051}:50051"]

  # Docker's DNS gives this name the address of every replica.
  replicas:
    <<: *server
    profiles: [replicas]
    scale: ${ISOSIGN_REPLICAS:-2}
    # libpq ignores a password file that all can read, and each replica needs its
    # own audit log. `$$` is Compose's way to write `$`.
    entrypoint:
      - sh
      - -ec
      - |
        PGPASSWORD=$$(tr -d '\r\n' </run/secrets/database_password)
        export PGPASSWORD ISOSIGN_AUDIT_LOG="/var/log/isosign/replica-$$HOSTNAME.log"
        exec "$$@"
      - replica
    environment:
      <<: *server-settings
      ISOSIGN_DATABASE: postgresql://isosign@postgres/isosign
      # A client looks the name up again only when a connection ends.
      ISOSIGN_MAX_CONNECTION_AGE: 30s
    secrets: [master_key, database_password]
    volumes:
      - audit:/var/log/isosign
      - ./policy:/etc/isosign-policy:ro
      - ./secrets/isosignd:/etc/isosign:ro
    networks: [default, database]
    ports: ["127.0.0.1::50051"]
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    <<: *confined
    profiles: [replicas]
    image: ${POSTGRES_IMAGE:-postgres:17-trixie}
    user: postgres
    environment: {PGHOST: /tmp}
    entrypoint: [bash, /etc/isosign/start]
    # SIGTERM would wait for the replicas to disconnect.
    stop_signal: SIGINT
    healthcheck:
      test: [CMD, pg_isready]
      interval: 5s
      timeout: 10s
      start_period: 2m
    secrets: [database_password]
    tmpfs: [/tmp]
    volumes:
      - database:/var/lib/postgresql/data
      - ./postgres:/etc/isosign:ro
    networks: [database]
    restart: unless-stopped

  prometheus:
    <<: *confined
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v2.53.3}
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
    volumes:
      - metrics:/prometheus
      - ./prometheus:/etc/prometheus:ro
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    restart: unless-stopped

  admin:
    <<: *isosign
    profiles: [admin]
    entrypoint: [isosign]
    command: [--help]
    environment:
      <<: *client-settings
      ISOSIGN_TLS_CERT: /etc/isosign/admin.crt
      ISOSIGN_TLS_KEY: /etc/isosign/admin.key
    volumes:
      - ./secrets/admin:/etc/isosign:ro
    healthcheck: {disable: true}

  harness:
    <<: *isosign
    profiles: [harness]
    # Standard output is left to the reports. No one address has the metrics of
    # all the replicas.
    entrypoint:
      - sh
      - -ec
      - |
        key=load-test/$$ALGORITHM
        isosign key show "$$key" >/dev/null 2>&1 ||
          isosign key create "$$key" --algorithm "$$ALGORITHM" >&2
        [ "$$ISOSIGN_SERVER" != isosignd:50051 ] || set -- --metrics isosignd:9464 "$$@"
        exec isosign-load --key "$$key" "$$@"
      - harness
    command: [--concurrency, "16"]
    environment:
      <<: *client-settings
      ALGORITHM: ed25519
      ISOSIGN_TLS_CERT: /etc/isosign/harness.crt
      ISOSIGN_TLS_KEY: /etc/isosign/harness.key
    volumes:
      - ./secrets/harness:/etc/isosign:ro
    healthcheck: {disable: true}

  grafana:
    <<: *confined
    profiles: [grafana]
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana_password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/isosign.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    secrets: [grafana_password]
    tmpfs: [/tmp]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/isosign.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/isosign.yml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/isosign.json:ro
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    restart: unless-stopped

secrets:
  master_key: {file: ./secrets/master.key}
  database_password: {file: ./secrets/database-password}
  grafana_password: {file: ./secrets/grafana-password}

networks:
  database: {internal: true}

volumes:
  keys:
  database:
  audit:
  metrics:
  grafana:
