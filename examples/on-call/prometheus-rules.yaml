# Alerting rules for the /metrics of dq serve. Name this file under rule_files in prometheus.yml.
groups:
  - name: dq
    rules:
      - alert: DqIsDown
        expr: absent(dq_job_up)
        for: 2m
        labels: {severity: page}
        annotations:
          summary: dq serve is not being scraped, so no data is being checked.

      - alert: DqCannotMeasure
        expr: dq_job_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.dq_job }} cannot read its sources or store its results."

      # A counter also shows a window that came and went between two scrapes.
      - alert: DqRecordsLost
        expr: increase(dq_measure_rows_total{metric="missing"}[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.dq_job }}: {{ $labels.measure }} found missing records."

      # The join adds the measure's owner, by which Alertmanager can route.
      - alert: DqMeasureFailed
        expr: >-
          (increase(dq_measure_results_total{status=~"fail|error"}[10m]) > 0)
          * on (instance, dq_job, measure) group_left (owner) dq_measure_info
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.dq_job }}: {{ $labels.measure }} had the status {{ $labels.status }}."

      # Allow for your window, its grace, and the time that your pipeline may take.
      - alert: DqIsBehind
        expr: dq_lag_seconds > 900
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.dq_job }} has measured no window that ended in the last 15 minutes."
