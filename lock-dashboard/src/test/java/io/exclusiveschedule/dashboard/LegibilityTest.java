package io.exclusiveschedule.dashboard;

import static io.exclusiveschedule.dashboard.Shop.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.JobHandle;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.scheduling.support.CronTrigger;

/** Everything can be read: on a phone, in the dark, and whatever it is called. */
class LegibilityTest extends BrowserTest {

    @ParameterizedTest
    @CsvSource({"340, light, 'rgb(245, 246, 248)'", "390, dark, 'rgb(15, 18, 24)'", "1280, light, 'rgb(245, 246, 248)'"
    })
    void nothingIsCutOffOrFaint(int width, String scheme, String background) {
        String holder = "billing-worker-7d9c8b6f54-x2x9q.payments.svc.cluster.local:29938:f9a1c3d2";
        String message = "The bank said that the account cannot be debited. ".repeat(12) + "The end.";
        JobHandle wordy = desk.schedule("wordy-" + width, Jobs.LEAP_DAY, () -> {
            throw new IllegalStateException(message);
        });
        wordy.runNow();
        browser.patiently(() ->
                assertThat(desk.operator.get("?job=" + wordy.name()).body()).contains("The end."));
        desk.rewrite(wordy.name(), record -> Leases.heldBy(holder, Duration.ofSeconds(1), record));
        desk.schedule("resting").pause();
        browser.emulate(width, scheme);

        for (String address : List.of(desk.page, desk.addressOf(wordy.name()), desk.addressOf("billing"))) {
            browser.open(address);
            browser.sees(
                    "main", address.endsWith("billing") ? new String[] {"tenant-"} : new String[] {holder, "The end."});

            assertThat(browser.faults("cut-off")).isEmpty();
            assertThat(browser.faults("contrast")).isEmpty();
            assertThat(browser.script("return getComputedStyle(document.body).backgroundColor"))
                    .isEqualTo(background);
        }
    }

    @Test
    void timesShowTheirZoneWhichCanBeUtc() {
        desk.keep(desk.scheduler()
                .schedule(LockSpec.named("zoned"), new CronTrigger(Jobs.LEAP_DAY, ZoneOffset.UTC), () -> {}));
        desk.openJob("zoned");
        browser.sees(".facts", "07:30:00 GMT+5:30", "29 2 * (UTC)");

        browser.click("#status option", "UTC");
        browser.sees(".facts", "02:00:00 UTC");
        browser.script("localStorage.clear()");
    }

    @Test
    void namesAndExceptionsStayText() {
        browser.open(desk.page);
        browser.click(".jobs .name", HOSTILE);

        browser.sees("h1", HOSTILE);
        browser.sees(".runs pre", HOSTILE);
        browser.act("Pause", HOSTILE);
        browser.sees("#notice", HOSTILE + " is paused.");
        browser.act("Resume", HOSTILE);
        browser.sees("#notice", HOSTILE + " is resumed.");
        assertThat(browser.texts("img:not(.brand img)")).isEmpty();
    }
}
