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
