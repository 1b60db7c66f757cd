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

  - name: a tick is given up, and later another before the first scrape of a new node
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_ticks_given_up_total{exclusive_job="billing",job="shop",instance="a"}'
        values: 0+0x20 1+0x70
      - series: 'exclusive_schedule_ticks_given_up_total{exclusive_job="billing",job="shop",instance="b"}'
        values: _x60 1+0x30
    alert_rule_test:
      - {alertname: ExclusiveTickGivenUp, eval_time: 20m}
      - alertname: ExclusiveTickGivenUp
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: billing has given up a tick
              description: 'That tick will not run by itself. The log names it and its keys: retry it, or backfill it.'
      - {alertname: ExclusiveTickGivenUp, eval_time: 50m}
      - alertname: ExclusiveTickGivenUp
        eval_time: 62m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: billing has given up a tick
              description: 'That tick will not run by itself. The log names it and its keys: retry it, or backfill it.'
      - {alertname: ExclusiveTickGivenUp, eval_time: 85m}

  - name: a dead holder that nobody replaces, one that is replaced at once, and one that a new node replaces
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_holder_lost{exclusive_job="billing",job="shop",instance="a"}'
        values: 0+0x5 1+0x10 0+0x100
      - series: 'exclusive_schedule_takeovers_total{exclusive_job="billing",job="shop",instance="a"}'
        values: 0+0x30 1+0x80
      - series: 'exclusive_schedule_takeovers_total{exclusive_job="billing",job="shop",instance="b"}'
        values: _x70 1+0x40
    alert_rule_test:
      - {alertname: ExclusiveHolderDied, eval_time: 5m}
      - alertname: ExclusiveHolderDied
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: A node died or was cut off while it ran billing
              description: 'The run may be half done. /actuator/exclusiveschedules names the node.'
      - {alertname: ExclusiveHolderDied, eval_time: 25m}
      - alertname: ExclusiveHolderDied
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: A node died or was cut off while it ran billing
              description: 'The run may be half done. /actuator/exclusiveschedules names the node.'
      - {alertname: ExclusiveHolderDied, eval_time: 60m}
      - alertname: ExclusiveHolderDied
        eval_time: 72m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: A node died or was cut off while it ran billing
              description: 'The run may be half done. /actuator/exclusiveschedules names the node.'
      - {alertname: ExclusiveHolderDied, eval_time: 100m}

  - name: a key that a retry mends, and one that stays failed
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_keys_failed{exclusive_job="invoices",job="shop",instance="a"}'
        values: 1+0x30 0+0x8 2+0x70
    alert_rule_test:
      - {alertname: ExclusiveKeysFailing, eval_time: 65m}
      - alertname: ExclusiveKeysFailing
        eval_time: 105m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, exclusive_job: invoices}
            exp_annotations:
              summary: Keys or names of invoices stay failed
              description: '/actuator/exclusiveschedules names them, with their exceptions.'

  - name: a key that stays paused, until it is resumed
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_keys_paused{exclusive_job="invoices",job="shop",instance="a"}'
        values: 1+0x70 0+0x5
    alert_rule_test:
      - {alertname: ExclusiveKeysPaused, eval_time: 55m}
      - alertname: ExclusiveKeysPaused
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, exclusive_job: invoices}
            exp_annotations:
              summary: Keys or names of invoices stay paused
              description: '/actuator/exclusiveschedules says which, and who paused them.'
      - {alertname: ExclusiveKeysPaused, eval_time: 73m}

  - name: a tick that runs for long, and ticks that pile up
    interval: 1m
    input_series:
      - series: 'exclusive_schedule_ticks_owed{exclusive_job="billing",job="shop",instance="a"}'
        values: 1+0x30 3+0x30
    alert_rule_test:
      - {alertname: ExclusiveTicksOwed, eval_time: 30m}
      - alertname: ExclusiveTicksOwed
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, exclusive_job: billing}
            exp_annotations:
              summary: billing is 3 ticks behind
              description: 'Mend what holds up the oldest, or skip it. Ticks older than catchUpWithin are given up.'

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
