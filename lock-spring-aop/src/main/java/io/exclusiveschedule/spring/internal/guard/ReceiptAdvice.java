package io.exclusiveschedule.spring.internal.guard;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Tells the fence which transaction is the method's own, and how the method ended. Only advice just inside the
 * transaction's can know that: Spring also commits after a checked exception. Needs spring-tx.
 */
final class ReceiptAdvice implements MethodInterceptor {

    private static final Set<Integer> BEGINNING_ONE = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NESTED);

    /** Returns false if the proxy begins no read-write transaction for the job. */
    static boolean placeOn(Advised proxy, JobDeclaration job, ProxyAdvice advice) {
        Advisor[] advisors = proxy.getAdvisors();
        for (int i = 0; i < advisors.length; i++) {
            if (advisors[i].getAdvice() instanceof TransactionInterceptor transactions && writes(transactions, job)) {
                proxy.addAdvisor(i + 1, advice.advisor(job::equals, new ReceiptAdvice()));
                return true;
            }
        }
        return false;
    }

    private static boolean writes(TransactionInterceptor transactions, JobDeclaration job) {
        TransactionAttributeSource source = transactions.getTransactionAttributeSource();
        TransactionAttribute declared =
                source == null ? null : source.getTransactionAttribute(job.method(), job.beanClass());
        return declared != null && !declared.isReadOnly() && BEGINNING_ONE.contains(declared.getPropagationBehavior());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        TransactionStatus transaction = currentTransaction();
        if (transaction == null || !(Lease.find().orElse(null) instanceof ActiveLease lease)) {
            return call.proceed();
        }
        boolean returned = false;
        try {
            Object result = call.proceed();
            // JPA would flush after the receipt, whose row lock would block the REQUIRES_NEW of an entity listener.
            if (transaction.isNewTransaction() && !transaction.isRollbackOnly()) {
                transaction.flush();
            }
            returned = true;
            return result;
        } finally {
            lease.methodEnded(transaction, returned);
        }
    }

    private static @Nullable TransactionStatus currentTransaction() {
        try {
            return TransactionAspectSupport.currentTransactionStatus();
        } catch (NoTransactionException none) {
            // The interceptor has no manager, or a pointcut that leaves the method out, so nothing is going to commit.
            return null;
        }
    }
}
