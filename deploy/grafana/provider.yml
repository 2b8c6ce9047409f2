apiVersion: 1
providers:
  - name: isosign
    type: file
    options:
      path: /etc/grafana/dashboards
