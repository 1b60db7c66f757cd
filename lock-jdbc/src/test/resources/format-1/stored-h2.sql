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
    (' key:billing/acme', 'billing', 1798596001752534, 'cf3f86a5-f021-4e60-b453-983f1c14e4cf', 'vm:13944:bb10ab57', 1798596001752, 1798596040097, 1798596001752, NULL, NULL, NULL, 1798596000000, 1798596001752534, 'vm:13944:bb10ab57', 1798596001752, NULL, 1, 0, 0, NULL),
    (' key:billing/initech', 'billing', 1798596001172654, '10fb9c74-55b1-4222-bfbb-716e45a73813', 'vm:13944:bb10ab57', 1798596001172, 1798596001287, 1798596001172, 1798596001287, 'SUCCEEDED', 1798596001287, 1798596000000, 1798596001172654, 'vm:13944:bb10ab57', 1798596001172, 1798596001287, 1, 0, 0, 1798596001287),
    (' key:billing/umbrella', 'billing', 1798596001359499, 'b428bffe-a7de-42ba-aafa-0db28fe26944', 'vm:13944:bb10ab57', 1798596001359, 1798596001665, 1798596001359, 1798596001665, 'FAILED', NULL, 1798596000000, 1798596001359499, 'vm:13944:bb10ab57', 1798596001359, 1798596001665, 1, 0, 0, 1798596001665),
    (' paused:paused', ' paused:paused', 1, '1798596000686722:1798596001091', 'night-operator', 1798596008735, 1798596008735, 1798596008735, 1798596008735, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:billing', ' retries:billing', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595938391, 1798595938391, 1798595938391, 1798595938391, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:retrying', ' retries:retrying', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595938438, 1798595938438, 1798595938438, 1798595938438, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:abandoned', ' schedule:abandoned', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595938401, 1798595938401, 1798595938401, 1798595938401, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:billing', ' schedule:billing', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595938391, 1798595938391, 1798595938391, 1798595938391, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:catching-up', ' schedule:catching-up', 1, 'e526cb8eb38806ad6a6b9651ff54f115', 'cron 0 0,1 2 * * * (UTC)', 1798595938438, 1798595938438, 1798595938438, 1798595938438, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:retrying', ' schedule:retrying', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595938438, 1798595938438, 1798595938438, 1798595938438, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('abandoned', 'abandoned', 1798596000512497, '7baba8c1-13fd-42e8-a5a6-4d39c2e0d968', 'vm:13944:bb10ab57', 1798596000512, 1798596040097, 1798596000512, NULL, NULL, NULL, 1798596000000, 1798596000512497, 'vm:13944:bb10ab57', 1798596000512, NULL, 1, 0, 0, NULL),
    ('billing', 'billing', 1798596000498432, 'round-917a40ab-4db9-4d5a-a700-04790de8e8f4', 'vm:13944:bb10ab57', 1798596000498, 1798596040097, 1798596000498, NULL, NULL, NULL, 1798596000000, 1798596000498432, 'vm:13944:bb10ab57', 1798596000498, NULL, 1, 0, 0, NULL),
    ('catching-up', 'catching-up', 1798596000579623, 'a015b554-bda5-465a-9c63-ca1bcd20b0f7', 'vm:13944:bb10ab57', 1798596000579, 1798596000728, 1798596000579, 1798596000728, 'SUCCEEDED', 1798596000728, 1798596000000, 1798596000579623, 'vm:13944:bb10ab57', 1798596000579, 1798596000728, 1, 0, 0, 1798596000728),
    ('export-Zoë😀', 'export-#{#tenant}', 1798596008576226, 'fd627a7e-9bec-48a3-a4d5-ee81f5e4df8b', 'vm:13944:bb10ab57', 1798596008576, 1798596008632, 1798596008576, 1798596008632, 'SUCCEEDED', 1798596008632, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('paused', 'paused', 1798596000686722, '429f64da-805b-49e1-9e32-50e17fff0b6e', 'vm:13944:bb10ab57', 1798596000686, 1798596001091, 1798596000686, 1798596001091, 'SUCCEEDED', 1798596001091, 1798596000000, 1798596000686722, 'vm:13944:bb10ab57', 1798596000686, 1798596001091, 1, 1, 0, 1798596001091),
    ('retrying', 'retrying', 1798596000509902, '30b208d4-7163-4f1a-a123-fec46013e0f8', 'vm:13944:bb10ab57', 1798596000509, 1798596000747, 1798596000509, 1798596000747, 'FAILED', NULL, 1798596000000, 1798596000509902, 'vm:13944:bb10ab57', 1798596000509, 1798596000747, 1, 0, 0, 1798596000747);
INSERT INTO exclusive_fence (name, token) VALUES
    (' key:billing/acme', 1798596001752534),
    (' key:billing/initech', 1798596001172654),
    (' key:billing/umbrella', 1798596001359499),
    ('paused', 1798596000686722);
INSERT INTO exclusive_history (job, id, kind, expires_at, name, run_key, token, node, tick, attempt, started_at, finished_at, outcome, keys_total, keys_done, keys_failed, keys_skipped, error_type, error_message, error_stack) VALUES
    ('abandoned', '000663d043b479f120e7f550122ee415', 'UNFINISHED', 1806372000512, 'abandoned', NULL, 1798596000512497, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596000673, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043b443000c95c7ece1ce1a97', 'UNFINISHED', 1806372000498, 'billing', NULL, 1798596000498432, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596000623, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043c1668bc8c047a19a8e21dd', 'KEY', 1806372001359, ' key:billing/umbrella', 'umbrella', 1798596001359499, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596001605, 1798596001632, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The card was declined', 'java.lang.IllegalStateException: The card was declined
	at Node$Jobs.bill(Node.java:18)
	at jdk.internal.reflect.GeneratedMethodAccessor4.invoke(Unknown Source)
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
	at jdk.internal.reflect.GeneratedMethodAccessor4.invoke(Unknown Source)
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
    ('billing', '000663d043c765d6fccfcdfd4bb4dd73', 'KEY', 1806372001752, ' key:billing/acme', 'acme', 1798596001752534, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596001876, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('catching-up', '000663d043b58027d16cda13131d8fd0', 'SUCCESS', 1806372000579, 'catching-up', NULL, 1798596000579623, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596000697, 1798596000697, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('export-#{#tenant}', '000663d0442f84e2d220b40738f155a0', 'SUCCESS', 1806372008576, 'export-Zoë😀', NULL, 1798596008576226, 'vm:13944:bb10ab57', NULL, 1, 1798596008604, 1798596008604, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('paused', '000663d043b72282a7a9dc5bcf71adb2', 'SUCCESS', 1806372000686, 'paused', NULL, 1798596000686722, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596001001, 1798596001045, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('retrying', '000663d043b46fce66e11022d98ccace', 'FAILURE', 1806372000509, 'retrying', NULL, 1798596000509902, 'vm:13944:bb10ab57', 1798596000000, 1, 1798596000616, 1798596000621, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The gateway is down', 'java.lang.IllegalStateException: The gateway is down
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
