-- The rows that release f306366 left in this database, dumped by SELECT. Never change this file: users have such rows.
-- A Boot application on that release's jars ran these jobs at 2026-12-30T02:00Z and was killed 16 seconds later.
-- Their cron is "0 0 2 * * *" in UTC, unless a line says otherwise.
--   paused       fenced; succeeded, and was then paused by night-operator
--   retrying     retryAfter = "1h, 2h"; threw, and waits for its retry
--   abandoned    rerunAbandoned; was still running
--   billing      forEach over acme, globex, initech and umbrella, fenced, rerunAbandoned, retryAfter = "1h";
--                one key succeeded, one threw, one was still running and one had not begun
--   catching-up  "0 0,1 2 * * *", catchUpWithin = "6h"; succeeded at 02:00, and missed 02:01
--   export-#{#tenant}  no schedule; called once
INSERT INTO exclusive_lock (name, job, token, owner, node, started_at, locked_until, not_before, finished_at, outcome, succeeded_at, tick, tick_token, tick_node, tick_started_at, tick_finished_at, attempt, paused, stop_requested, catch_up_after) VALUES
    (' key:billing/acme', 'billing', 1798596001052237, 'bedf8c64-f93a-4c44-93e6-fae1cfa05b50', 'vm:13944:9140380e', 1798596001052, 1798596001195, 1798596001052, 1798596001195, 'SUCCEEDED', 1798596001195, 1798596000000, 1798596001052237, 'vm:13944:9140380e', 1798596001052, 1798596001195, 1, 0, 0, 1798596001195),
    (' key:billing/globex', 'billing', 1798596001264895, '6dff9c02-a5ee-4b4d-baee-0d64c3e2bf01', 'vm:13944:9140380e', 1798596001264, 1798596001494, 1798596001264, 1798596001494, 'FAILED', NULL, 1798596000000, 1798596001264895, 'vm:13944:9140380e', 1798596001264, 1798596001494, 1, 0, 0, 1798596001494),
    (' key:billing/initech', 'billing', 1798596001692211, '70180f72-1212-455b-b880-ac6d0c011c68', 'vm:13944:9140380e', 1798596001692, 1798596040074, 1798596001692, NULL, NULL, NULL, 1798596000000, 1798596001692211, 'vm:13944:9140380e', 1798596001692, NULL, 1, 0, 0, NULL),
    (' paused:paused', ' paused:paused', 1, '1798596000604858:1798596000953', 'night-operator', 1798596008476, 1798596008476, 1798596008476, 1798596008476, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:billing', ' retries:billing', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595937253, 1798595937253, 1798595937253, 1798595937253, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:retrying', ' retries:retrying', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595937240, 1798595937240, 1798595937240, 1798595937240, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:abandoned', ' schedule:abandoned', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595937240, 1798595937240, 1798595937240, 1798595937240, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:billing', ' schedule:billing', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595937253, 1798595937253, 1798595937253, 1798595937253, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:catching-up', ' schedule:catching-up', 1, 'e526cb8eb38806ad6a6b9651ff54f115', 'cron 0 0,1 2 * * * (UTC)', 1798595937217, 1798595937217, 1798595937217, 1798595937217, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:retrying', ' schedule:retrying', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595937240, 1798595937240, 1798595937240, 1798595937240, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('abandoned', 'abandoned', 1798596000380477, '4899a8ce-7108-471b-b3e5-97828a6899ef', 'vm:13944:9140380e', 1798596000380, 1798596040074, 1798596000380, NULL, NULL, NULL, 1798596000000, 1798596000380477, 'vm:13944:9140380e', 1798596000380, NULL, 1, 0, 0, NULL),
    ('billing', 'billing', 1798596000336582, 'round-7e949308-a92a-43ee-8801-3b21f6f5841d', 'vm:13944:9140380e', 1798596000336, 1798596040074, 1798596000336, NULL, NULL, NULL, 1798596000000, 1798596000336582, 'vm:13944:9140380e', 1798596000336, NULL, 1, 0, 0, NULL),
    ('catching-up', 'catching-up', 1798596000425156, '327901bd-8813-4e36-ae60-0b0a8adebb39', 'vm:13944:9140380e', 1798596000425, 1798596000763, 1798596000425, 1798596000763, 'SUCCEEDED', 1798596000763, 1798596000000, 1798596000425156, 'vm:13944:9140380e', 1798596000425, 1798596000763, 1, 0, 0, 1798596000763),
    ('export-Zoë😀', 'export-#{#tenant}', 1798596008342634, '83f57d96-fa47-4f61-8e4a-661594eb7807', 'vm:13944:9140380e', 1798596008342, 1798596008389, 1798596008342, 1798596008389, 'SUCCEEDED', 1798596008389, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('paused', 'paused', 1798596000604858, 'd8849c27-64ec-4f2a-a01a-6197dee51653', 'vm:13944:9140380e', 1798596000604, 1798596000953, 1798596000604, 1798596000953, 'SUCCEEDED', 1798596000953, 1798596000000, 1798596000604858, 'vm:13944:9140380e', 1798596000604, 1798596000953, 1, 1, 0, 1798596000953),
    ('retrying', 'retrying', 1798596000426599, '788e0d51-dedd-450c-99da-1532fc926999', 'vm:13944:9140380e', 1798596000426, 1798596000764, 1798596000426, 1798596000764, 'FAILED', NULL, 1798596000000, 1798596000426599, 'vm:13944:9140380e', 1798596000426, 1798596000764, 1, 0, 0, 1798596000764);
INSERT INTO exclusive_fence (name, token) VALUES
    (' key:billing/acme', 1798596001052237),
    (' key:billing/globex', 1798596001264895),
    (' key:billing/initech', 1798596001692211),
    ('paused', 1798596000604858);
INSERT INTO exclusive_history (job, id, kind, expires_at, name, run_key, token, node, tick, attempt, started_at, finished_at, outcome, keys_total, keys_done, keys_failed, keys_skipped, error_type, error_message, error_stack) VALUES
    ('abandoned', '000663d043b2763d20e7f550122ee415', 'UNFINISHED', 1806372000380, 'abandoned', NULL, 1798596000380477, 'vm:13944:9140380e', 1798596000000, 1, 1798596000763, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043b1cac60c95c7ece1ce1a97', 'UNFINISHED', 1806372000336, 'billing', NULL, 1798596000336582, 'vm:13944:9140380e', 1798596000000, 1, 1798596000510, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043bff4ffb484d814e0b2b381', 'KEY', 1806372001264, ' key:billing/globex', 'globex', 1798596001264895, 'vm:13944:9140380e', 1798596000000, 1, 1798596001420, 1798596001458, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The card was declined', 'java.lang.IllegalStateException: The card was declined
	at Node$Jobs.bill(Node.java:18)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection(AopUtils.java:359)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.invokeJoinpoint(ReflectiveMethodInvocation.java:190)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.proceed(ReflectiveMethodInvocation.java:158)
	at io.exclusiveschedule.spring.internal.guard.JobInvoker.invoke(JobInvoker.java:56)
	at io.exclusiveschedule.spring.internal.guard.ProxyAdvice.guard(ProxyAdvice.java:54)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.proceed(ReflectiveMethodInvocation.java:179)
	at org.springframework.aop.framework.CglibAopProxy$DynamicAdvisedInterceptor.intercept(CglibAopProxy.java:738)
	at Node$Jobs$$SpringCGLIB$$0.bill(<generated>)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection(AopUtils.java:359)
	at io.exclusiveschedule.spring.internal.trigger.KeyedMethod.invoke(KeyedMethod.java:66)
	at io.exclusiveschedule.spring.internal.trigger.KeyedMethod.lambda$call$0(KeyedMethod.java:59)
	at io.exclusiveschedule.spring.internal.declare.Tick.deliver(Tick.java:99)
	at io.exclusiveschedule.spring.internal.trigger.KeyedMethod.lambda$call$1(KeyedMethod.java:59)
	at io.micrometer.observation.Observation.observeChecked(Observation.java:602)
	at io.exclusiveschedule.spring.internal.trigger.KeyedMethod.call(KeyedMethod.java:59)
	at io.exclusiveschedule.internal.keys.KeyWorkers.lambda$execute$1(KeyWorkers.java:83)
	at io.exclusiveschedule.Run.execute(Run.java:59)
	at io.exclusiveschedule.internal.keys.KeyWorkers.execute(KeyWorkers.java:82)
	at io.exclusiveschedule.internal.keys.KeyWorkers.lambda$start$0(KeyWorkers.java:65)
	at java.base/java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1136)
	at java.base/java.util.concurrent.ThreadPoolExecutor$Worker.run(ThreadPoolExecutor.java:635)
	at java.base/java.lang.Thread.run(Thread.java:840)'),
    ('billing', '000663d043c67a3354cf69af166529ce', 'KEY', 1806372001692, ' key:billing/initech', 'initech', 1798596001692211, 'vm:13944:9140380e', 1798596000000, 1, 1798596001845, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('catching-up', '000663d043b324c4d16cda13131d8fd0', 'SUCCESS', 1806372000425, 'catching-up', NULL, 1798596000425156, 'vm:13944:9140380e', 1798596000000, 1, 1798596000567, 1798596000640, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('export-#{#tenant}', '000663d0442bf46ad220b40738f155a0', 'SUCCESS', 1806372008342, 'export-Zoë😀', NULL, 1798596008342634, 'vm:13944:9140380e', NULL, 1, 1798596008361, 1798596008362, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('paused', '000663d043b5e2baa7a9dc5bcf71adb2', 'SUCCESS', 1806372000604, 'paused', NULL, 1798596000604858, 'vm:13944:9140380e', 1798596000000, 1, 1798596000776, 1798596000871, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('retrying', '000663d043b32a6766e11022d98ccace', 'FAILURE', 1806372000426, 'retrying', NULL, 1798596000426599, 'vm:13944:9140380e', 1798596000000, 1, 1798596000507, 1798596000620, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The gateway is down', 'java.lang.IllegalStateException: The gateway is down
	at Node$Jobs.retrying(Node.java:14)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at org.springframework.aop.support.AopUtils.invokeJoinpointUsingReflection(AopUtils.java:359)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.invokeJoinpoint(ReflectiveMethodInvocation.java:190)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.proceed(ReflectiveMethodInvocation.java:158)
	at io.exclusiveschedule.Run.execute(Run.java:59)
	at io.exclusiveschedule.spring.internal.guard.JobInvoker.execute(JobInvoker.java:77)
	at io.exclusiveschedule.spring.internal.guard.JobInvoker.invoke(JobInvoker.java:62)
	at io.exclusiveschedule.spring.internal.guard.ProxyAdvice.guard(ProxyAdvice.java:54)
	at org.springframework.aop.framework.ReflectiveMethodInvocation.proceed(ReflectiveMethodInvocation.java:179)
	at org.springframework.aop.framework.CglibAopProxy$DynamicAdvisedInterceptor.intercept(CglibAopProxy.java:738)
	at Node$Jobs$$SpringCGLIB$$0.retrying(<generated>)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at org.springframework.scheduling.support.ScheduledMethodRunnable.runInternal(ScheduledMethodRunnable.java:128)
	at org.springframework.scheduling.support.ScheduledMethodRunnable.lambda$run$1(ScheduledMethodRunnable.java:122)
	at io.micrometer.observation.Observation.observe(Observation.java:570)
	at org.springframework.scheduling.support.ScheduledMethodRunnable.run(ScheduledMethodRunnable.java:122)
	at org.springframework.scheduling.config.Task$OutcomeTrackingRunnable.run(Task.java:88)
	at io.exclusiveschedule.spring.internal.declare.Tick.deliver(Tick.java:99)
	at io.exclusiveschedule.spring.internal.trigger.MethodJob.deliver(MethodJob.java:66)
	at io.exclusiveschedule.spring.internal.trigger.RunningJob.call(RunningJob.java:131)
	at io.exclusiveschedule.internal.schedule.Dispatcher.advance(Dispatcher.java:255)
	at io.exclusiveschedule.internal.schedule.Dispatcher.fired(Dispatcher.java:126)
	at io.exclusiveschedule.spring.internal.trigger.RunningJob.lambda$add$3(RunningJob.java:120)
	at io.exclusiveschedule.spring.internal.trigger.TickingTask.run(TickingTask.java:19)
	at org.springframework.scheduling.config.Task$OutcomeTrackingRunnable.run(Task.java:88)
	... 8 more');
