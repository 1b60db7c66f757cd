package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.internal.settings.SetUpException;
import jakarta.annotation.PostConstruct;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;

/** Without the weaver. The applications under {@code compatibility} have it. */
@SuppressWarnings("UnusedMethod")
class SelfCallTest extends ClusterTest {
    private static final Pattern CALL = Pattern.compile("SelfCallTest\\$(\\S+) calls \\S+SelfCallTest\\$(\\S+) ");

    private List<String> refusalsOf(Class<?>... beans) {
        return catchThrowableOfType(SetUpException.class, () -> cluster.node(beans))
                .getMessage()
                .lines()
                .skip(1)
                .toList();
    }

    private List<String> callersOf(Class<?>... beans) {
        return refusalsOf(beans).stream()
                .map(CALL::matcher)
                .filter(Matcher::find)
                .map(call -> call.group(1))
                .toList();
    }

    static class Billing {
        @ExclusiveSchedule(name = "billing")
        public void bill() {}

        @ExclusiveSchedule(name = "billing")
        public void bill(long tenant, double amount, Object note) {}
    }

    static class Direct extends Billing {
        void twice() {
            bill();
            this.bill();
        }
    }

    @Test
    void aSelfCallIsRefusedOnceWithBeanCallerCalleeAndCures() {
        assertThat(refusalsOf(Direct.class))
                .singleElement()
                .asString()
                .contains("Direct.twice() calls", "Direct.bill()", "unlocked")
                .contains("bean \"selfCallTest.Direct\"", "the bean's proxy", "runNow()", "AspectJ");
    }

    static class AtStartUp extends Billing {
        @PostConstruct
        void initialized() {
            bill();
        }

        @EventListener(ContextRefreshedEvent.class)
        void refreshed() {
            bill();
        }

        @Scheduled(cron = "0 0 2 * * *")
        void nightly() {
            bill();
        }
    }

    @Test
    void callsFromStartUpListenersAndPlainScheduledMethodsAreRefused() {
        assertThat(callersOf(AtStartUp.class))
                .containsExactlyInAnyOrder("AtStartUp.initialized()", "AtStartUp.refreshed()", "AtStartUp.nightly()");
    }

    static class Cured {
        @Autowired
        ExclusiveScheduler scheduler;

        @ExclusiveSchedule(name = "billing")
        public void bill() {}

        @EventListener(ContextRefreshedEvent.class)
        void refreshed() {
            scheduler.job("billing").runNow();
        }
    }

    @Test
    void aStartUpListenerCanUseRunNowInstead() {
        cluster.node(Cured.class);

        await().until(() -> cluster.outcome("billing") == Outcome.SUCCEEDED);
    }

    static class Shapes extends Billing {
        private final long[] totals = new long[2];
        private long count;

        Shapes() {
            bill();
        }

        void inALambda(List<Long> tenants) {
            long offset = count;
            tenants.forEach(tenant -> Stream.of(1).forEach(one -> bill(tenant + offset, one, null)));
        }

        Runnable byReference() {
            return this::bill;
        }

        Runnable inAnAnonymousClass() {
            return new Runnable() {
                @Override
                public void run() {
                    bill();
                }
            };
        }

        void withBusyArguments(int kind, Object other) {
            bill(
                    kind > 0 ? count++ : totals[kind]++,
                    switch (kind) {
                        case 1 -> -1.5 * kind / (float) count;
                        case 2 -> throw new IllegalStateException("kind " + kind);
                        default -> (double) (count << 2);
                    },
                    new Object[] {this, other instanceof String, new int[kind][2], new ArrayList<>(List.of(this))});
        }

        void afterACatch() {
            try {
                count = Long.parseLong("x");
            } catch (NumberFormatException e) {
                bill();
            }
        }

        void throughAVariable() {
            Billing same = this;
            same.bill();
        }

        void throughSuper() {
            super.bill();
        }

        class Inner {
            void call() {
                bill();
            }
        }
    }

    @Test
    void everyWayOfWritingASelfCallIsFound() {
        assertThat(callersOf(Shapes.class))
                .containsExactlyInAnyOrder(
                        "Shapes()",
                        "Shapes.inALambda()",
                        "Shapes.byReference()",
                        "Shapes.inAnAnonymousClass()",
                        "Shapes.withBusyArguments()",
                        "Shapes.afterACatch()",
                        "Shapes.throughAVariable()",
                        "Shapes.throughSuper()",
                        "Shapes$Inner.call()");
    }

    interface Step<T> {
        void work(T item);

        default void fromAnInterface() {
            work(null);
        }
    }

    abstract static class Template<T> implements Step<T> {
        void fromASuperclass(T item) {
            work(item);
        }

        void replaced() {
            work(null);
        }
    }

    static class Concrete extends Template<String> {
        @Override
        @ExclusiveSchedule
        public void work(String item) {}

        @Override
        void replaced() {}
    }

    @Test
    void callersInSuperclassesAndInterfacesAreFoundUnlessTheyAreOverridden() {
        assertThat(callersOf(Concrete.class))
                .containsExactlyInAnyOrder("Step.fromAnInterface()", "Template.fromASuperclass()");
    }

    static class ThroughProxies extends Billing {
        @Lazy
        @Autowired
        ThroughProxies self;

        void throughItsOwnProxy() {
            self.bill(1, 2, this);
            Runnable later = self::bill;
            later.run();
        }

        void onAnother(Billing other) {
            other.bill(hashCode(), 0, this);
        }

        static void withoutAnInstance(ThroughProxies other) {
            other.bill();
        }
    }

    static class Holders extends Billing {
        @ExclusiveSchedule(name = "billing")
        public void all(List<Long> tenants) {
            bill();
            tenants.forEach(tenant -> bill(tenant, 0, null));
            helper(2);
        }

        private void helper(int depth) {
            if (depth > 0) {
                helper(depth - 1);
            }
            bill();
        }

        @Override
        public void bill() {
            super.bill();
        }
    }

    @Test
    void callsThroughAProxyAndCallersThatHoldTheLockAreAllowed() {
        cluster.node(ThroughProxies.class, Holders.class).bean(Holders.class).all(List.of(1L));

        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    static class NotHolders extends Billing {
        @ExclusiveSchedule(name = "other")
        public void otherLock() {
            bill();
        }

        @ExclusiveSchedule(name = "billing")
        public void holder() {
            sharedHelper();
        }

        public void bare() {
            sharedHelper();
        }

        private void sharedHelper() {
            bill();
        }

        @ExclusiveSchedule(name = "tenant-#{#tenant}")
        public void perTenant(String tenant) {
            if (!tenant.isEmpty()) {
                perTenant(tenant.substring(1));
            }
        }
    }

    @Test
    void aCallerThatMayHoldAnotherLockOrNoneIsRefused() {
        assertThat(callersOf(NotHolders.class))
                .containsExactlyInAnyOrder(
                        "NotHolders.otherLock()", "NotHolders.sharedHelper()", "NotHolders.perTenant()");
    }

    static class Late {
        @Bean
        @Scope("prototype")
        Object late() {
            return new Direct();
        }
    }

    @Test
    void aBeanWhoseTypeHidItsJobsIsRefusedEachTimeThatItIsMade() {
        TestCluster.Node node = cluster.node(Late.class);

        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> node.context.getBean("late"))
                    .rootCause()
                    .hasMessageContainingAll("\"late\"", "twice()");
        }
    }

    /** As Kotlin compiles a base class that is not annotated: its functions are final. */
    abstract static class Base {
        private final List<String> notes = new ArrayList<>();

        public final int count() {
            return notes().size();
        }

        public final String constant() {
            return "constant";
        }

        protected final List<String> notes() {
            return notes;
        }
    }

    static class OnABase extends Base {
        @ExclusiveSchedule
        public void run() {}
    }

    static class Caller {
        @Autowired
        OnABase jobs;

        int report() {
            return jobs.count();
        }
    }

    /** Its count() is its own. */
    static class Bystander extends Base {
        @Autowired
        OnABase jobs;

        String report() {
            return jobs.constant() + count();
        }
    }

    @Test
    void aBeanThatCallsAFinalMethodOnTheProxysEmptyFieldsIsRefused() {
        assertThat(refusalsOf(OnABase.class, Caller.class, Bystander.class))
                .singleElement()
                .asString()
                .contains("Base.count()", "selfCallTest.Caller", "final", "open");
    }

    @Test
    void suchAMethodGetsAWarningWhileNoBeanCallsIt() {
        try (CapturedLog log = new CapturedLog()) {
            cluster.node(OnABase.class, Bystander.class);

            assertThat(log.lines)
                    .filteredOn(line -> line.startsWith("WARN " + getClass().getName()))
                    .singleElement()
                    .asString()
                    .contains("Base.count()", "final", "open")
                    .doesNotContain("constant()", "notes()");
        }
    }
}
