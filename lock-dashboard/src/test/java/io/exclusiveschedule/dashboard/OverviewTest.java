package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.JobHandle;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** Finding a job among many, and keeping one's place. */
class OverviewTest extends BrowserTest {

    @Test
    void troubleComesFirstAndSaysWhy() {
        browser.open(desk.page);

        browser.sees(row("sync"), "Failing", "IllegalStateException: The bank did not answer", "Feb");
        browser.sees(row("heartbeat"), "Every 1 s", "Succeeded");
        browser.sees(row("heartbeat") + " .strip i.good", "");
        browser.sees("h1", "need attention");
        assertThat(browser.texts(".jobs .name")).containsSubsequence("sync", "heartbeat");

        browser.click(".filters a", "Need attention");
        browser.eventually(
                () -> assertThat(browser.texts(".jobs .name")).contains("sync").doesNotContain("heartbeat"));
        assertThat((List<?>) browser.script("return performance.getEntriesByType('resource').map(one => one.name)"))
                .isNotEmpty()
                .allMatch(address -> address.toString().startsWith(desk.proxy.address() + Desk.ENDPOINT));
    }

    @ParameterizedTest
    @CsvSource({"*/15, quarterly", "istanbul, İSTANBUL", "cafe, café", "STRASSE, straße"})
    void aSearchIgnoresCaseAndAccentsAndEnterOpensALoneMatch(String typed, String job) {
        desk.schedule("quarterly", "0 */15 2 29 2 *", () -> {});
        List.of("İSTANBUL", "café", "straße").forEach(desk::schedule);
        browser.open(desk.page);
        browser.sees(".jobs .name", job);

        browser.press("/", typed);
        browser.seesOnly(".jobs .name", job);
        browser.press(Keys.ENTER);

        browser.sees("h1:focus", job);
    }

    @Test
    void anExactMatchComesEvenBeforeTrouble() {
        desk.schedule("syn");
        browser.open(desk.page + "?q=syn");

        browser.seesOnly(".jobs .name", "syn", "sync");
    }

    @Test
    void aRowThatMovesKeepsTheFocus() {
        JobHandle job = desk.schedule("moving");
        browser.open(desk.page);
        browser.sees(row("moving"), "Not run yet");
        browser.script("document.querySelector(arguments[0]).focus()", row("moving") + " .name");
        int before = browser.texts(".jobs .name").indexOf("moving");

        job.pause();
        browser.sees(row("moving"), "Paused");
        assertThat(browser.texts(".jobs .name").indexOf("moving")).isLessThan(before);
        assertThat(browser.texts(":focus")).containsExactly("moving");

        job.resume();
        browser.sees(row("moving"), "Not run yet");
        assertThat(browser.texts(":focus")).containsExactly("moving");
    }

    @Test
    void amongManyJobsTheSearchTheScrollAndTheFocusAreKept() {
        IntStream.range(0, 150).forEach(i -> desk.schedule("many-%03d".formatted(i)));
        browser.open(desk.page);
        browser.sees(".pager", "Page 1 of 2");
        assertThat(browser.texts(".jobs .name")).hasSize(100);
        browser.press("/", "many-");

        for (Runnable goBack : List.<Runnable>of(browser::back, () -> browser.click(".back", "All jobs"))) {
            browser.script("document.querySelector(arguments[0]).focus()", row("many-070") + " .name");
            browser.script("document.activeElement.scrollIntoView()");
            browser.press(Keys.ENTER);
            browser.sees("h1:focus", "many-070");

            goBack.run();
            browser.seesOnly(":focus", "many-070");
            assertThat(browser.measure("document.activeElement.getBoundingClientRect().top"))
                    .as("at the top of the window, as it was left")
                    .isBetween(0.0, 150.0);
            assertThat(browser.script("return document.getElementById('search').value"))
                    .isEqualTo("many-");
        }

        browser.script("document.querySelector('.pager a[href]').focus()");
        browser.press(Keys.ENTER);
        browser.sees(".pager", "Page 2 of 2");
        browser.press(Keys.TAB);
        assertThat(browser.texts(":focus")).containsExactly("many-100");
    }

    @Test
    void anUnknownJobLeadsBackAndALinkMayUseItsFragment() {
        browser.open(desk.page + "#job=gone");
        browser.sees(".empty", "No such job");
        browser.click(".back", "All jobs");
        browser.sees(".jobs", "heartbeat");
    }
}
