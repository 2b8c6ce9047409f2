global:
  # Short enough to show a load test of a few seconds.
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: isosignd
    static_configs:
      - targets: ["isosignd:9464"]
