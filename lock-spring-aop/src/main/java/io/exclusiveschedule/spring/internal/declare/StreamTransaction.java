package io.exclusiveschedule.spring.internal.declare;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps a transaction open while a bean's stream is read, since a stream from JPA lasts no longer. Needs spring-tx. */
final class StreamTransaction {
    private StreamTransaction() {}

    static <T> T around(String bean, ConfigurableListableBeanFactory beans, Supplier<T> reading) {
        // This is where Spring Data notes the manager of a repository.
        Object named = beans.containsBeanDefinition(bean)
                ? beans.getBeanDefinition(bean).getPropertyValues().get("transactionManager")
                : null;
        PlatformTransactionManager manager = named instanceof String name && beans.containsBean(name)
                ? beans.getBean(name, PlatformTransactionManager.class)
                : beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
        // Not read-only, which would drop in silence what the bean's method writes.
        return manager == null
                ? reading.get()
                : requireNonNull(new TransactionTemplate(manager).execute(status -> reading.get()));
    }
}
