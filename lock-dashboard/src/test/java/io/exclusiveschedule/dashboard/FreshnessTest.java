package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The page keeps itself current. Where it cannot, it shows what it last knew, and plainly as old. */
class FreshnessTest extends BrowserTest {
    private static final String DATED = "Last known: \\d+ \\w+, \\d\\d:\\d\\d:\\d\\d GMT\\+5:30, .* ago";

    @Test
    void itRefreshesByItselfAndKeepsWhatTheReaderOpened() {
        desk.openJob("sync");
        browser.click(".runs summary", "IllegalStateException");
        browser.sees(".runs details[open] pre", "Jobs.sync");
        List<String> before = browser.texts(".pulse");

        browser.patiently(() -> assertThat(browser.texts(".pulse")).isNotEqualTo(before));

        assertThat(browser.texts(".runs details[open] summary:focus")).hasSize(1);
    }

    @Test
    void theListIsStillThereWhenTheNodeHasDied() {
        browser.open(desk.page);
        browser.click(".jobs .name", "sync");
        browser.sees("h1", "sync");

        desk.proxy.dropEverything();
        browser.sees("#outage", "The node does not answer");
        browser.back();

        seesOldFacts("The node does not answer");
    }

    @Test
    void withRefreshOffNothingLooksLive() {
        browser.open(desk.page);
        browser.sees(row("sync"), "ago");

        browser.click("#status label", "Refresh");
        seesOldFacts("Refresh is off");

        browser.click("#status label", "Refresh");
        browser.seesOnly(".outage, .stale");
    }

    @Test
    void aLateAnswerIsOldWhenItComes() {
        browser.open(desk.page);
        browser.sees(row("sync"), "ago");
        desk.proxy.answerAfter(Duration.ofSeconds(5));
        browser.sees("#outage", "Answers are late");
        List<String> before = browser.texts(".pulse");

        browser.patiently(() -> assertThat(browser.texts(".pulse")).isNotEqualTo(before));

        assertThat(browser.texts("#outage")).containsExactly("Answers are late");
        seesOldFacts("Answers are late");
    }

    @Test
    void anOutageOfTheStoreTakesLittleOfAPhoneAndIsAnnouncedOnce() {
        browser.emulate(390, "light");
        browser.open(desk.page);
        browser.sees(row("sync"), "Failing");
        desk.shop.getBean(Shop.class).storeDown.set(true);
        seesOldFacts("The lock store is down");
        browser.script("window.changes = 0; new MutationObserver(() => changes++).observe("
                + "document.querySelector('[role=alert]'), {subtree: true, childList: true, characterData: true})");
        List<String> cause = browser.texts("#advice .detail");

        browser.eventually(() -> assertThat(browser.texts("#advice .detail")).isNotEqualTo(cause));

        assertThat(browser.measure("changes")).isZero();
        assertThat(browser.measure("document.querySelector('.outage').offsetHeight"))
                .isLessThan(80);
        desk.shop.getBean(Shop.class).storeDown.set(false);
        browser.seesOnly(".outage, .stale");
    }

    private static void seesOldFacts(String why) {
        browser.sees("#outage", why);
        browser.sees("main.stale " + row("sync"), "Failing");
        assertThat(browser.texts("#since")).singleElement().asString().matches(DATED);
        assertThat(browser.texts("main time")).isNotEmpty().noneMatch(time -> time.matches("in .*|.* ago|.*now"));
    }
}
