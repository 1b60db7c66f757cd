# Cases for "promtool test rules". AlertRulesTest checks that the application exports each series that is fed in here.
rule_files: [prometheus-alerts.yml, documented.yml]
evaluation_interval: 1m
tests:
  - name: overdue on every node, and only on one that is cut off
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_overdue_seconds{exclusive_job="billing",job="shop",instance="a"}'
        values: 0+60x70
      - series: 'exclusive_schedule_overdue_seconds{exclusive_job="billing",job="shop",instance="b"}'
        values: 0+60x70
      - series: 'exclusive_schedule_overdue_seconds{exclusive_job="billing",job="staging",instance="c"}'
        values: 0+60x70
      - series: 'exclusive_schedule_overdue_seconds{exclusive_job="billing",job="staging",instance="d"}'
        values: 0+0x70
    alert_rule_test:
      - {alertname: ExclusiveJobOverdue, eval_time: 60m}
      - alertname: ExclusiveJobOverdue
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: billing has not succeeded in time
              description: Its tick is over an hour past. /actuator/exclusiveschedules shows if it is paused, held or failing.

  - name: the first lost lease, and quiet afterwards
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_leases_lost_total{exclusive_job="billing",job="shop",instance="a"}'
        values: 0+0x5 1+0x30
    alert_rule_test:
      - {alertname: ExclusiveLeaseLost, eval_time: 5m}
      - alertname: ExclusiveLeaseLost
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: billing lost its lease while it ran
              description: The run was cut short and another may have begun. The log of its node gives the reason.
      - {alertname: ExclusiveLeaseLost, eval_time: 30m}

  - name: an outage on one node, a single failure on the other
    interval: 30s
    input_series:
      - series: 'exclusive_schedule_store_failures_total{exclusive_job="billing",step="read",job="shop",instance="a"}'
        values: 0+2x20 40+0x20
      - series: 'exclusive_schedule_store_failures_total{exclusive_job="billing",step="acquire",job="shop",instance="b"}'
        values: 0 1+0x40
    alert_rule_test:
      - {alertname: ExclusiveStoreFailing, eval_time: 2m}
      - alertname: ExclusiveStoreFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a}
            exp_annotations:
              summary: The lock store is failing for a
              description: This node skips its jobs until the store answers. Its log gives the cause.
      - {alertname: ExclusiveStoreFailing, eval_time: 15m}

  - name: the manual's rule for a job that an outside scheduler starts
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_last_success_age_seconds{exclusive_job="billing",job="shop",instance="a"}'
        values: 89700+60x10
    alert_rule_test:
      - {alertname: BillingLate, eval_time: 4m}
      - alertname: BillingLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {}
