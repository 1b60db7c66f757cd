package io.exclusiveschedule.compatibility.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

@SpringBootTest(properties = "exclusive-schedule.backend=memory")
@Import({MockedJobTest.Exports.class, MockedJobTest.Imports.class})
@DirtiesContext
class MockedJobTest {
    @MockitoBean
    Reports reports;

    @MockitoBean
    Exports exports;

    @MockitoSpyBean
    Imports imports;

    @Test
    void aScheduledJobsBeanCanBeMocked() {
        reports.send();

        verify(reports).send();
    }

    @Test
    void aMockedJobCanBeStubbed() {
        when(exports.run()).thenReturn("stubbed");

        assertThat(exports.run()).isEqualTo("stubbed");
    }

    @Test
    void aSpiedJobIsStillLocked() {
        assertThat(imports.run()).isEqualTo("imports");

        verify(imports).run();
    }

    static class Exports {
        @ExclusiveSchedule(name = "exports")
        public String run() {
            return Lease.current().name();
        }
    }

    static class Imports {
        @ExclusiveSchedule(name = "imports")
        public String run() {
            return Lease.current().name();
        }
    }
}
