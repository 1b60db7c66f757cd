package io.exclusiveschedule.jdbc;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.DefaultJpaDialect;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.util.ClassUtils;

/** A transaction manager whose commits can be refused, and the {@code DataSource} that it binds connections of. */
record FencedManager(AbstractPlatformTransactionManager manager, DataSource dataSource) {

    private static final boolean AOP_PRESENT = isPresent("org.springframework.aop.framework.AopProxyUtils");
    private static final boolean JPA_PRESENT = isPresent("jakarta.persistence.EntityManager")
            && isPresent("org.springframework.orm.jpa.JpaTransactionManager");

    static FencedManager of(PlatformTransactionManager manager) {
        return find(manager)
                .orElseThrow(() ->
                        new SetUpException("The fence cannot reach the JDBC connection of the transaction manager "
                                + ClassUtils.getUserClass(manager).getName() + ": use a JdbcTransactionManager, or a"
                                + " JpaTransactionManager that has a DataSource and its vendor's JpaDialect, and name it in"
                                + " exclusive-schedule.fence.transaction-manager"));
    }

    /** The other manager, if it commits through the same {@code DataSource}. */
    Optional<FencedManager> sibling(Object other) {
        return find(other).filter(found -> found.dataSource.equals(dataSource));
    }

    /** Adds the listener unless it is there. The list is replaced, because other threads may be going through it. */
    void listenWith(TransactionExecutionListener listener) {
        if (manager.getTransactionExecutionListeners().contains(listener)) {
            return;
        }
        synchronized (manager) {
            Set<TransactionExecutionListener> listeners =
                    new LinkedHashSet<>(manager.getTransactionExecutionListeners());
            listeners.add(listener);
            manager.setTransactionExecutionListeners(new CopyOnWriteArrayList<>(listeners));
        }
    }

    static Optional<FencedManager> find(Object candidate) {
        // The listener methods are final, so on a proxy they would not reach the manager.
        Object target = AOP_PRESENT ? AopProxyUtils.getSingletonTarget(candidate) : null;
        if (target != null) {
            return find(target);
        }
        if (candidate instanceof DataSourceTransactionManager jdbc) {
            return Optional.ofNullable(jdbc.getDataSource()).map(dataSource -> new FencedManager(jdbc, dataSource));
        }
        return JPA_PRESENT ? Jpa.find(candidate) : Optional.empty();
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, FencedManager.class.getClassLoader());
    }

    private static final class Jpa {
        static Optional<FencedManager> find(Object candidate) {
            // The default dialect does not hand out the transaction's connection.
            if (candidate instanceof JpaTransactionManager jpa
                    && jpa.getJpaDialect().getClass() != DefaultJpaDialect.class) {
                return Optional.ofNullable(jpa.getDataSource()).map(dataSource -> new FencedManager(jpa, dataSource));
            }
            return Optional.empty();
        }
    }
}
