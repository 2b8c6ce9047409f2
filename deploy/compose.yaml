# Start with deploy/up, which makes the files in secrets/. See docs/deploying.md.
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

services:
  isosignd:
    <<: *isosign
    command:
      - isosignd
      - --listen=0.0.0.0:50051
      - --metrics-listen=0.0.0.0:9464
      - --master-key-file=/run/secrets/master_key
      - --tls-cert=/etc/isosign/server.crt
      - --tls-key=/etc/isosign/server.key
    environment:
      ISOSIGN_ALLOW_BROKEN: ${ISOSIGN_ALLOW_BROKEN:-false}
      # For `isosign` in this container, the health check included. The server's
      # flags beat the first two.
      ISOSIGN_TLS_CERT: /etc/isosign/local.crt
      ISOSIGN_TLS_KEY: /etc/isosign/local.key
      ISOSIGN_TLS_CA: /etc/isosign/ca.crt
    secrets: [master_key]
    volumes:
      - keys:/var/lib/isosign
      - ./secrets/isosignd:/etc/isosign:ro
    ports: ["127.0.0.1:${ISOSIGN_PORT:-50051}:50051"]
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

  harness:
    <<: *isosign
    profiles: [harness]
    # Standard output is left to the reports. `$$` is Compose's way to write `$`.
    entrypoint:
      - sh
      - -ec
      - |
        key=load-test/$$ALGORITHM
        isosign key show "$$key" >/dev/null 2>&1 ||
          isosign key create "$$key" --algorithm "$$ALGORITHM" >&2
        exec isosign-load --key "$$key" --metrics isosignd:9464 "$$@"
      - harness
    command: [--concurrency, "16"]
    environment:
      ALGORITHM: ed25519
      ISOSIGN_SERVER: isosignd:50051
      ISOSIGN_TLS_CERT: /etc/isosign/harness.crt
      ISOSIGN_TLS_KEY: /etc/isosign/harness.key
      ISOSIGN_TLS_CA: /etc/isosign/ca.crt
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
  grafana_password: {file: ./secrets/grafana-password}

volumes:
  keys:
  metrics:
  grafana:
