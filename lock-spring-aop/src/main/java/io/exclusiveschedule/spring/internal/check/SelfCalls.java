package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.declare.Transactions;
import io.exclusiveschedule.spring.internal.scan.BeanCode;
import io.exclusiveschedule.spring.internal.scan.MethodCode;
import io.exclusiveschedule.spring.internal.scan.Weaving;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;

/** Finds the calls from within one bean class to its own jobs, and says what each loses by passing no proxy. */
final class SelfCalls {
    private static final String USE_PROXY =
            "Call it through the bean's proxy: a reference to this bean that Spring injects with @Lazy, or another bean."
                    + " Or start it with ExclusiveScheduler.job(name).runNow()";

    private final BeanCode code;
    private final Map<MethodCode.Id, JobDeclaration> jobs = new HashMap<>();
    private final boolean wovenTransactions;

    private SelfCalls(BeanCode code, Collection<JobDeclaration> jobs, boolean wovenTransactions) {
        this.code = code;
        this.wovenTransactions = wovenTransactions;
        jobs.forEach(job -> this.jobs.put(MethodCode.Id.of(job.method()), job));
    }

    static Collection<String> faults(Class<?> beanClass, Collection<JobDeclaration> jobs, BeanFactory beans) {
        Set<String> names = new HashSet<>();
        jobs.forEach(job -> names.add(job.method().getName()));
        return BeanCode.ifItUses(beanClass, names)
                .map(code -> new SelfCalls(code, jobs, Transactions.areWoven(beans)).faults())
                .orElse(Set.of());
    }

    private Set<String> faults() {
        Set<String> faults = new LinkedHashSet<>();
        code.callees().forEach((caller, callees) -> {
            for (MethodCode callee : callees) {
                JobDeclaration job = jobs.get(code.implementationOf(callee).id);
                boolean overridden = !jobs.containsKey(callee.id);
                // An override that calls super is one job.
                if (job != null && !(overridden && job.equals(jobs.get(caller.id)))) {
                    loss(caller, job, overridden)
                            .ifPresent(
                                    loss -> faults.add(caller.id + " calls " + job + " from within the bean, " + loss));
                }
            }
        });
        return faults;
    }

    private Optional<String> loss(MethodCode caller, JobDeclaration job, boolean overridden) {
        Set<MethodCode> entries = code.entriesTo(caller, method -> jobs.containsKey(method.id));
        List<MethodCode> withoutLock =
                entries.stream().filter(entry -> !holdsLockOf(job, entry)).toList();
        boolean woven = !overridden && job.isWoven();
        if (withoutLock.isEmpty()) {
            return woven && job.shape() == ReturnShape.REACTIVE
                    ? Optional.of(
                            "so its subscription would find the caller's lock taken, and be skipped. Move the work to a"
                                    + " method without the annotation, and call that from both")
                    : Optional.empty();
        }
        if (overridden) {
            return Optional.of("through super, so it would run unlocked. " + USE_PROXY);
        }
        if (withoutLock.stream().anyMatch(entry -> entry.id.isConstructor())) {
            return Optional.of("in its constructor, so it would run unlocked. Run it from an"
                    + " @EventListener(ApplicationReadyEvent.class) on the job instead");
        }
        if (!woven) {
            return Optional.of(
                    "past the proxy, so it would run unlocked. " + USE_PROXY + ". " + Weaving.cure(job.method()));
        }
        if (withoutLock.stream().anyMatch(this::beginsTransaction)) {
            return Optional.of("inside a transaction that commits after the lock is released"
                    + (job.spec().fenced() ? ", which a fenced job refuses" : "")
                    + ". Call it outside the transaction, and put @Transactional on the job alone");
        }
        return Transactions.wantedBy(job.method()) && !wovenTransactions
                ? Optional.of("so it would be locked, but lose its transaction"
                        + (job.spec().fenced() ? ", and the fence would cover nothing" : "") + ". " + USE_PROXY
                        + ". Or weave transactions too, with @EnableTransactionManagement(mode = AdviceMode.ASPECTJ)")
                : Optional.empty();
    }

    // Two calls with one dynamic name, or of a job with keys, may well mean two locks.
    private boolean holdsLockOf(JobDeclaration job, MethodCode method) {
        JobDeclaration holder = jobs.get(method.id);
        return holder != null
                && !job.hasDynamicName()
                && job.forEach().isEmpty()
                && holder.name().equals(job.name())
                && holder.provider().equals(job.provider());
    }

    private boolean beginsTransaction(MethodCode method) {
        return code.reflect(method).filter(Transactions::wantedBy).isPresent();
    }
}
