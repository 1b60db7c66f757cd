package io.exclusiveschedule.dashboard;

import static io.exclusiveschedule.dashboard.Shop.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The operator's writes: the question before each, and the answer after it. */
class ActionsTest extends BrowserTest {

    @Test
    void aPauseByKeyboardLeavesAGapInTheTimeline() {
        browser.open(desk.page);
        browser.sees(row("heartbeat") + " .strip i.good", "");

        browser.press("/", "HEART");
        browser.seesOnly(".jobs .name", "heartbeat");
        browser.tabTo("heartbeat");
        browser.press(Keys.ENTER);
        browser.sees("h1:focus", "heartbeat");
        browser.tabTo("Pause");
        browser.press(Keys.ENTER);
        browser.sees("dialog[open] :focus", "Cancel");
        browser.press(Keys.TAB, Keys.ENTER);

        browser.sees(".callout", "paused by operator at", "GMT+5:30");
        browser.sees(".lane.missed", "without a run");
        browser.sees(".runs .gap", "no run");
        browser.sees(".lane.durations", "median");
        assertThat(browser.texts(":focus")).containsExactly("Resume");
        browser.press(Keys.ENTER, Keys.TAB, Keys.ENTER);
        browser.sees("#notice", "heartbeat is resumed.");
    }

    @Test
    void aLongRunShowsItsProgressAndWhyItEnded() {
        desk.openJob("export");
        browser.act("Run now", "done again");
        browser.sees(".meter", "400 of 1,000", "left");
        assertThat(browser.measure("document.querySelector('progress').position"))
                .isEqualTo(0.4);
        browser.click(".title button", "Release");
        browser.sees("dialog[open]", "two runs may overlap");
        browser.press(Keys.ESCAPE);
        assertThat(desk.operator.get("?job=export").body()).contains("HELD");

        browser.act("Stop", "half done");
        browser.sees(".runs tbody", "Stopped", "It was stopped by an operator.");
        browser.sees(".callout", "stopped by an operator");
        assertThat(browser.texts(".meter")).isEmpty();

        browser.act("Run now", "export");
        browser.seesOnly(".title .badge", "Running");
        browser.act("Release", "export");
        browser.sees("#notice", "export has had its lock released.");
        browser.sees(".runs tbody", "Released", "It had its lock released by an operator.");
        assertThat(browser.texts("main .callout")).singleElement().asString().doesNotContain("InterruptedException");
    }

    @Test
    void aFailedTickIsRetried() {
        desk.openJob("sync");
        browser.act("Retry", "another attempt");

        browser.sees(".runs [data-label=Attempt]", "2");
        browser.click(".filters a", "Succeeded");
        browser.sees(".empty", "No such runs");
    }

    @Test
    void aQuestionDoesNotFollowTheReaderToAnotherJob() {
        browser.open(desk.page);
        browser.click(".jobs .name", "sync");
        browser.click(".title button", "Pause");
        browser.sees("dialog[open]", "Pause sync?");

        browser.back();

        browser.sees(".jobs", "heartbeat");
        assertThat(browser.texts("dialog[open]")).isEmpty();
    }

    @Test
    void anActionWithoutAnAnswerIsToldOnItsOwnJobsPage() {
        desk.openJob("sync");
        desk.proxy.dropWrites();
        browser.act("Pause", "sync");
        browser.sees("#notice", "sync", "gave no answer");

        browser.click(".back", "All jobs");
        browser.click(".jobs .name", "heartbeat");
        browser.sees("h1", "heartbeat");
        assertThat(browser.texts(".notice")).isEmpty();

        browser.back();
        browser.click(".jobs .name", "sync");
        browser.sees("#notice", "sync", "gave no answer");
    }

    @Test
    void anExpiredLoginIsNoticedAndSigningInReturnsToTheJob() {
        Shop.Security security = desk.shop.getBean(Shop.Security.class);
        try {
            desk.openJob(HOSTILE);
            browser.click(".title button", "Pause");
            security.expireLogins();
            browser.click("dialog[open] button", "Pause");
            browser.sees("#notice", "You are signed out, so nothing was done");
            browser.sees("#outage", "You are signed out");

            browser.click("#advice button", "Sign in");
            browser.fillInTheForm("viewer");
            browser.sees("h1", HOSTILE);
            browser.act("Pause", HOSTILE);
            browser.sees("#notice", "You are not allowed");
            browser.seesOnly(".title .badge", "Failing");
        } finally {
            security.expireLogins();
            browser.signIn(desk.addressOf("sync"), "operator");
        }
        browser.seesOnly("h1", "sync");
    }
}
