package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import org.springframework.core.CoroutinesUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/** Runs a reactive or suspending job that nobody else subscribes to. Loaded only where Reactor is present. */
final class ReactiveCall {

    private ReactiveCall() {}

    static void subscribe(Object bean, Method method, Consumer<Throwable> failed) throws ReflectiveOperationException {
        Publisher<?> work = KotlinDetector.isSuspendingFunction(method)
                ? CoroutinesUtils.invokeSuspendingFunction(method, bean, new Object[1])
                : requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()))
                        .toPublisher(method.invoke(bean));
        Flux.from(work).subscribe(null, failed);
    }
}
