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
    (' key:billing/globex', 'billing', 1798596001009449, 'f60d29f4-da38-4f48-9223-4359fa36d69b', 'vm:13944:245d310c', 1798596001009, 1798596001082, 1798596001009, 1798596001082, 'SUCCEEDED', 1798596001082, 1798596000000, 1798596001009449, 'vm:13944:245d310c', 1798596001009, 1798596001082, 1, 0, 0, 1798596001082),
    (' key:billing/initech', 'billing', 1798596001111470, '372c2d88-55fd-4fa8-8c9c-1a414d05af55', 'vm:13944:245d310c', 1798596001111, 1798596001174, 1798596001111, 1798596001174, 'FAILED', NULL, 1798596000000, 1798596001111470, 'vm:13944:245d310c', 1798596001111, 1798596001174, 1, 0, 0, 1798596001174),
    (' key:billing/umbrella', 'billing', 1798596001194428, '040b6d2e-a2d0-4196-b6f1-bf787a37133b', 'vm:13944:245d310c', 1798596001194, 1798596040068, 1798596001194, NULL, NULL, NULL, 1798596000000, 1798596001194428, 'vm:13944:245d310c', 1798596001194, NULL, 1, 0, 0, NULL),
    (' paused:paused', ' paused:paused', 1, '1798596000386392:1798596000856', 'night-operator', 1798596008180, 1798596008180, 1798596008180, 1798596008180, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:billing', ' retries:billing', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595933083, 1798595933083, 1798595933083, 1798595933083, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' retries:retrying', ' retries:retrying', 1, '13c7a38517cceca5a5a63c0ca5b3cd72', 'retryAfter', 1798595933016, 1798595933016, 1798595933016, 1798595933016, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:abandoned', ' schedule:abandoned', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595933026, 1798595933026, 1798595933026, 1798595933026, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:billing', ' schedule:billing', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595933083, 1798595933083, 1798595933083, 1798595933083, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:catching-up', ' schedule:catching-up', 1, 'e526cb8eb38806ad6a6b9651ff54f115', 'cron 0 0,1 2 * * * (UTC)', 1798595933026, 1798595933026, 1798595933026, 1798595933026, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    (' schedule:retrying', ' schedule:retrying', 1, 'dcc947bef50d177e01eb44602ff4f2c1', 'cron 0 0 2 * * * (UTC)', 1798595933016, 1798595933016, 1798595933016, 1798595933016, 'NOT_STARTED', NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('abandoned', 'abandoned', 1798596000387344, 'deaae761-fd4d-4280-9150-888ccba5c892', 'vm:13944:245d310c', 1798596000387, 1798596040068, 1798596000387, NULL, NULL, NULL, 1798596000000, 1798596000387344, 'vm:13944:245d310c', 1798596000387, NULL, 1, 0, 0, NULL),
    ('billing', 'billing', 1798596000312134, 'round-172ce300-702f-4b4d-9408-eccb9465872d', 'vm:13944:245d310c', 1798596000312, 1798596040068, 1798596000312, NULL, NULL, NULL, 1798596000000, 1798596000312134, 'vm:13944:245d310c', 1798596000312, NULL, 1, 0, 0, NULL),
    ('catching-up', 'catching-up', 1798596000319200, '18e9f541-ac54-4a1b-8b3f-1b8032571162', 'vm:13944:245d310c', 1798596000319, 1798596000668, 1798596000319, 1798596000668, 'SUCCEEDED', 1798596000668, 1798596000000, 1798596000319200, 'vm:13944:245d310c', 1798596000319, 1798596000668, 1, 0, 0, 1798596000668),
    ('export-Zoë😀', 'export-#{#tenant}', 1798596008058174, '89fb8fd3-4fbd-4707-bd26-f3e2f4e3d8c3', 'vm:13944:245d310c', 1798596008058, 1798596008070, 1798596008058, 1798596008070, 'SUCCEEDED', 1798596008070, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, NULL),
    ('paused', 'paused', 1798596000386392, '7ce72123-4571-4022-99c2-09d72a9c7dab', 'vm:13944:245d310c', 1798596000386, 1798596000856, 1798596000386, 1798596000856, 'SUCCEEDED', 1798596000856, 1798596000000, 1798596000386392, 'vm:13944:245d310c', 1798596000386, 1798596000856, 1, 1, 0, 1798596000856),
    ('retrying', 'retrying', 1798596000306268, '3b44f1e7-c906-46ed-9a24-794cf2743961', 'vm:13944:245d310c', 1798596000306, 1798596000649, 1798596000306, 1798596000649, 'FAILED', NULL, 1798596000000, 1798596000306268, 'vm:13944:245d310c', 1798596000306, 1798596000649, 1, 0, 0, 1798596000649);
INSERT INTO exclusive_fence (name, token) VALUES
    (' key:billing/globex', 1798596001009449),
    (' key:billing/initech', 1798596001111470),
    (' key:billing/umbrella', 1798596001194428),
    ('paused', 1798596000386392);
INSERT INTO exclusive_history (job, id, kind, expires_at, name, run_key, token, node, tick, attempt, started_at, finished_at, outcome, keys_total, keys_done, keys_failed, keys_skipped, error_type, error_message, error_stack) VALUES
    ('abandoned', '000663d043b2911020e7f550122ee415', 'UNFINISHED', 1806372000387, 'abandoned', NULL, 1798596000387344, 'vm:13944:245d310c', 1798596000000, 1, 1798596000521, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043b16b460c95c7ece1ce1a97', 'UNFINISHED', 1806372000312, 'billing', NULL, 1798596000312134, 'vm:13944:245d310c', 1798596000000, 1, 1798596000447, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('billing', '000663d043bd9dae54cf69af166529ce', 'KEY', 1806372001111, ' key:billing/initech', 'initech', 1798596001111470, 'vm:13944:245d310c', 1798596000000, 1, 1798596001169, 1798596001173, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The card was declined', 'java.lang.IllegalStateException: The card was declined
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
    ('billing', '000663d043bee1bcc8c047a19a8e21dd', 'KEY', 1806372001194, ' key:billing/umbrella', 'umbrella', 1798596001194428, 'vm:13944:245d310c', 1798596000000, 1, 1798596001216, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('catching-up', '000663d043b186e0d16cda13131d8fd0', 'SUCCESS', 1806372000319, 'catching-up', NULL, 1798596000319200, 'vm:13944:245d310c', 1798596000000, 1, 1798596000455, 1798596000666, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('export-#{#tenant}', '000663d044279d3ed220b40738f155a0', 'SUCCESS', 1806372008058, 'export-Zoë😀', NULL, 1798596008058174, 'vm:13944:245d310c', NULL, 1, 1798596008068, 1798596008069, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('paused', '000663d043b28d58a7a9dc5bcf71adb2', 'SUCCESS', 1806372000386, 'paused', NULL, 1798596000386392, 'vm:13944:245d310c', 1798596000000, 1, 1798596000584, 1798596000855, 'SUCCEEDED', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('retrying', '000663d043b1545c66e11022d98ccace', 'FAILURE', 1806372000306, 'retrying', NULL, 1798596000306268, 'vm:13944:245d310c', 1798596000000, 1, 1798596000464, 1798596000644, 'FAILED', NULL, NULL, NULL, NULL, 'java.lang.IllegalStateException', 'The gateway is down', 'java.lang.IllegalStateException: The gateway is down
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
