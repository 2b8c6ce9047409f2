global:
  # The interval is short enough to show a load test of a few seconds.
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: isosignd
    # deploy/up lists the containers there. A look-up of the service in DNS would
    # forget a dead replica, and not report it.
    file_sd_configs:
      - files: [targets.yml]
