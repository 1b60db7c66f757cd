package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.StringUtils;

/** Finds a job's transaction manager in the order that Spring does. Needs spring-tx. */
final class FenceManagers {
    private final ConfigurableListableBeanFactory beans;

    FenceManagers(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** By bean name. */
    Map<String, ?> all() {
        return BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, TransactionManager.class);
    }

    /** The manager of the read-write transaction that the job's own method declares. */
    Optional<Object> writtenThroughBy(JobDeclaration job) {
        AnnotationTransactionAttributeSource annotations = new AnnotationTransactionAttributeSource(false);
        annotations.setEmbeddedValueResolver(new EmbeddedValueResolver(beans));
        TransactionAttribute declared = annotations.getTransactionAttribute(job.method(), job.beanClass());
        if (declared == null || declared.isReadOnly()) {
            return Optional.empty();
        }
        if (StringUtils.hasText(declared.getQualifier())) {
            return qualified(declared.getQualifier());
        }
        return qualified(BeanFactoryAnnotationUtils.getQualifierValue(job.beanClass()))
                .or(this::configured)
                .or(() -> Optional.ofNullable(
                        beans.getBeanProvider(TransactionManager.class).getIfUnique()));
    }

    // A qualifier on the class need not name a manager. One in the annotation that names none fails the call itself.
    private Optional<Object> qualified(@Nullable String qualifier) {
        try {
            return qualifier == null || qualifier.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, qualifier));
        } catch (NoSuchBeanDefinitionException e) {
            return Optional.empty();
        }
    }

    /** What a {@code TransactionManagementConfigurer} or {@code <tx:annotation-driven>} gave Spring's interceptor. */
    private Optional<Object> configured() {
        return Arrays.stream(beans.getBeanNamesForType(TransactionAspectSupport.class))
                .flatMap(name -> configuredIn(name).stream())
                .findFirst();
    }

    private Optional<Object> configuredIn(String beanName) {
        TransactionAspectSupport interceptor = beans.getBean(beanName, TransactionAspectSupport.class);
        if (!(interceptor.getTransactionAttributeSource() instanceof AnnotationTransactionAttributeSource)) {
            return Optional.empty();
        }
        Object named = beans.containsBeanDefinition(beanName)
                ? beans.getBeanDefinition(beanName).getPropertyValues().get("transactionManagerBeanName")
                : null;
        return qualified(Objects.toString(named, ""))
                .or(() -> Optional.ofNullable(interceptor.getTransactionManager()));
    }
}
