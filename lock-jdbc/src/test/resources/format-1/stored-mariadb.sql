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
    (' key:billing/acme', 'billing', 1798596001113522, 'afe2fec7-3954-4493-9f79-ff1085aca2cb', 'vm:13944:7f556015', 1798596001113, 1798596001232, 1798596001113, 1798596001232, 'SUCCEEDED', 1798596001232, 1798596000000, 1798596001113522, 'vm:13944:7f556015', 1798596001113, 1798596001232, 1, 0, 0, 1798596001232),
    (' key:billing/globex', 'billing', 1798596001259282, '70e8af1a-1a94-44ad-b19d-38ff3ccf258b', 'vm:13944:7f556015', 1798596001259, 1798596001364, 1798596001259, 1798596001364, 'FAILED', NULL, 1798596000000, 1798596001259282, 'vm:13944:7f556015', 1798596001259, 1798596001364, 1, 0, 0, 1798596001364),
    (' key:billing/initech', 'billing', 1798596001497694, '36c8b1fb-f0da-4bfc-9498-4261d1d10678', 'vm:13944:7f556015', 1798596001497, 1798596040070, 1798596001497, NULL, NULL, NULL, 1798596000000, 1798596001497694, 'vm:13944:7f556015', 1798596001497, NULL, 1, 0, 0, NULL),
    (' paused:paused', ' paused:paused', 1, '1798596000410051:1798596000815', 'night-operator', 1798596008283, 1798596008283, 1798596008283, 1798596008283, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:billing', ' retries:billing', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595934840, 1798595934840, 1798595934840, 1798595934840, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:retrying', ' retries:retrying', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595934828, 1798595934828, 1798595934828, 1798595934828, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:abandoned', ' schedule:abandoned', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595934840, 1798595934840, 1798595934840, 1798595934840, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:billing', ' schedule:billing', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595934840, 1798595934840, 1798595934840, 1798595934840, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:catching-up', ' schedule:catching-up', 1, 'e526cb8eb38806ad6a6b9651ff54f115', 'cron 0 0,1 2 * * * (UTC)', 1798595934827, 1798595934827, 1798595934827, 1798595934827, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:retrying', ' schedule:retrying', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595934828, 1798595934828, 1798595934828, 1798595934828, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('abandoned', 'abandoned', 1798596000279148, '55ed838c-11d2-449e-bb79-1007d01b142d', 'vm:13944:7f556015', 1798596000279, 1798596040070, 1798596000279, NULL, NULL, NULL, 1798596000000, 1798596000279148, 'vm:13944:7f556015', 1798596000279, NULL, 1, 0, 0, NULL),
    ('billing', 'billing', 1798596000204707, 'round-0a396bf1-9d7e-43ca-ad7b-f2ae571f1ed3', 'vm:13944:7f556015', 1798596000204, 1798596040070, 1798596000204, NULL, NULL, NULL, 1798596000000, 1798596000204707, 'vm:13944:7f556015', 1798596000204, NULL, 1, 0, 0, NULL),
    ('catching-up', 'catching-up', 1798596000207553, 'ca9e44ee-bd72-469f-8f28-304bde8dd785', 'vm:13944:7f556015', 1798596000207, 1798596000626, 1798596000207, 1798596000626, 'SUCCEEDED', 1798596000626, 1798596000000, 1798596000207553, 'vm:13944:7f556015', 1798596000207, 1798596000626, 1, 0, 0, 1798596000626),
    ('export-Zoë😀', 'export-#{#tenant}', 1798596008244132, '304f700e-f152-41a2-af10-c2dc21dcbffa', 'vm:13944:7f556015', 1798596008244, 1798596008254, 1798596008244, 1798596008254, 'SUCCEEDED', 1798596008254, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('paused', 'paused', 1798596000410051, 'a8643e81-618b-42b9-8c19-8ca41c367a5c', 'vm:13944:7f556015', 1798596000410, 1798596000815, 1798596000410, 1798596000815, 'SUCCEEDED', 1798596000815, 1798596000000, 1798596000410051, 'vm:13944:7f556015', 1798596000410, 1798596000815, 1, 1, 0, 1798596000815),
    ('retrying', 'retrying', 1798596000368568, 'c50995a8-d215-45fe-b556-d92b3c4a468a', 'vm:13944:7f556015', 1798596000368, 1798596000623, 1798596000368, 1798596000623, 'FAILED', NULL, 1798596000000, 1798596000368568, 'vm:13944:7f556015', 1798596000368, 1798596000623, 1, 0, 0, 1798596000623);
INSERT INTO exclusive_fence (name, token) VALUES
    (' key:billing/acme', 1798596001113522),
    (' key:billing/globex', 1798596001259282),
    (' key:billing/initech', 1798596001497694),
    ('paused', 1798596000410051);
INSERT INTO exclusive_history (job, id, kind, expires_at, name, run_key, token, node, tick, attempt, started_at, finished_at, outcome, keys_total, keys_done, keys_failed, keys_skipped, error_type, error_message, error_stack) VALUES
    ('abandoned', '000663d043b0ea6c20e7f550122ee415', 'UNFINISHED', 1806372000279, 'abandoned', NULL, 1798596000279148, 'vm:13944:7f556015', 1798596000000, 1, 1798596000593, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043afc7a30c95c7ece1ce1a97', 'UNFINISHED', 1806372000204, 'billing', NULL, 1798596000204707, 'vm:13944:7f556015', 1798596000000, 1, 1798596000486, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043bfdf12b484d814e0b2b381', 'KEY', 1806372001259, ' key:billing/globex', 'globex', 1798596001259282, 'vm:13944:7f556015', 1798596000000, 1, 1798596001317, 1798596001351, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The card was declined', 'java.lang.IllegalStateException: The card was declined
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
    ('billing', '000663d043c3825e54cf69af166529ce', 'KEY', 1806372001497, ' key:billing/initech', 'initech', 1798596001497694, 'vm:13944:7f556015', 1798596000000, 1, 1798596001623, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('catching-up', '000663d043afd2c1d16cda13131d8fd0', 'SUCCESS', 1806372000207, 'catching-up', NULL, 1798596000207553, 'vm:13944:7f556015', 1798596000000, 1, 1798596000509, 1798596000624, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('export-#{#tenant}', '000663d0442a73a4d220b40738f155a0', 'SUCCESS', 1806372008244, 'export-Zoë😀', NULL, 1798596008244132, 'vm:13944:7f556015', NULL, 1, 1798596008248, 1798596008252, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('paused', '000663d043b2e9c3a7a9dc5bcf71adb2', 'SUCCESS', 1806372000410, 'paused', NULL, 1798596000410051, 'vm:13944:7f556015', 1798596000000, 1, 1798596000552, 1798596000815, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('retrying', '000663d043b247b866e11022d98ccace', 'FAILURE', 1806372000368, 'retrying', NULL, 1798596000368568, 'vm:13944:7f556015', 1798596000000, 1, 1798596000503, 1798596000622, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The gateway is down', 'java.lang.IllegalStateException: The gateway is down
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
