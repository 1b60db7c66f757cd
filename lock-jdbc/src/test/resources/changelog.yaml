databaseChangeLog:
  - changeSet:
      id: exclusive-schedule
      author: application
      changes:
        - sqlFile:
            path: io/exclusiveschedule/jdbc/lock-postgresql.sql
        - sqlFile:
            path: io/exclusiveschedule/jdbc/fence-postgresql.sql
