package io.exclusiveschedule.spring.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Puts the schedule back to its start before each test method, since Spring keeps the context between them. */
final class FreshStart extends AbstractTestExecutionListener {

    /** After a dirty context has been replaced, and before the test's transaction begins. */
    @Override
    public int getOrder() {
        return 3_500;
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        AutoConfigureTestSchedule annotation =
                TestContextAnnotationUtils.findMergedAnnotation(test.getTestClass(), AutoConfigureTestSchedule.class);
        if (annotation != null) {
            test.getApplicationContext().getBean(TestSchedule.class).startAfresh(StartTime.parse(annotation.start()));
        }
    }
}
