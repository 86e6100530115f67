# Scrapes the nodes of compose.yaml. Elsewhere, list each node's --listen address, and add
# `scheme: https` if they have certificates. The dashboard expects the job's name.
scrape_configs:
  - job_name: throng
    scrape_interval: 15s
    metrics_path: /metrics
    static_configs:
      - targets: ["sim-1:7777", "sim-2:7777", "gateway-1:7777", "gateway-2:7778"]
