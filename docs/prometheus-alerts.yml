# Alert rules for Exclusive Schedule; operations.md explains them.
# "job" and "namespace" are Prometheus's own labels: they keep one application apart from another.
groups:
  - name: exclusive-schedule
    rules:
      # The least value counts, because a node that is cut off from the store does not hear of others' successes.
      # The hour includes the run itself: raise it for a job that takes longer.
      - alert: ExclusiveJobOverdue
        expr: min by (job, namespace, exclusive_job) (exclusive_schedule_overdue_seconds) > 3600
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.exclusive_job }} has not succeeded in time'
          description: 'Its tick is over an hour past. /actuator/exclusiveschedules shows if it is paused, held or failing.'

      - alert: ExclusiveLeaseLost
        expr: sum by (job, namespace, exclusive_job) (increase(exclusive_schedule_leases_lost_total[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.exclusive_job }} lost its lease while it ran'
          description: 'The run was cut short and another may have begun. The log of its node gives the reason.'

      - alert: ExclusiveStoreFailing
        expr: sum by (job, namespace, instance) (increase(exclusive_schedule_store_failures_total[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'The lock store is failing for {{ $labels.instance }}'
          description: 'This node skips its jobs until the store answers. Its log gives the cause.'

      # A node often gives up a tick, or takes one over, as it starts. Its counter is then above 0 at the first scrape,
      # which increase() does not see; hence the "unless" here and in the next rule.
      - alert: ExclusiveTickGivenUp
        expr: |
          sum by (job, namespace, exclusive_job) (
            increase(exclusive_schedule_ticks_given_up_total[15m]) > 0
            or exclusive_schedule_ticks_given_up_total > 0 unless exclusive_schedule_ticks_given_up_total offset 15m
          )
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.exclusive_job }} has given up a tick'
          description: 'That tick will not run by itself. The log names it and its keys: retry it, or backfill it.'

      # The gauge covers the time until a run succeeds, and the counter a rerun that was too quick for the gauge.
      - alert: ExclusiveHolderDied
        expr: |
          min by (job, namespace, exclusive_job) (exclusive_schedule_holder_lost) > 0
          or sum by (job, namespace, exclusive_job) (
            increase(exclusive_schedule_takeovers_total[15m]) > 0
            or exclusive_schedule_takeovers_total > 0 unless exclusive_schedule_takeovers_total offset 15m
          )
        labels:
          severity: warning
        annotations:
          summary: 'A node died or was cut off while it ran {{ $labels.exclusive_job }}'
          description: 'The run may be half done. /actuator/exclusiveschedules names the node.'

      # The hour leaves time for retries: raise it to the sum of your retryAfter.
      - alert: ExclusiveKeysFailing
        expr: min by (job, namespace, exclusive_job) (exclusive_schedule_keys_failed) > 0
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: 'Keys or names of {{ $labels.exclusive_job }} stay failed'
          description: '/actuator/exclusiveschedules names them, with their exceptions.'

      - alert: ExclusiveKeysPaused
        expr: min by (job, namespace, exclusive_job) (exclusive_schedule_keys_paused) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'Keys or names of {{ $labels.exclusive_job }} stay paused'
          description: '/actuator/exclusiveschedules says which, and who paused them.'

      # A tick is owed while it runs, so a single one is left to ExclusiveJobOverdue.
      - alert: ExclusiveTicksOwed
        expr: min by (job, namespace, exclusive_job) (exclusive_schedule_ticks_owed) > 1
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.exclusive_job }} is {{ $value }} ticks behind'
          description: 'Mend what holds up the oldest, or skip it. Ticks older than catchUpWithin are given up.'
