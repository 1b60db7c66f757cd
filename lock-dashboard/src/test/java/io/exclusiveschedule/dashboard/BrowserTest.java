package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests of the page in a real browser, on the real endpoint. Each also fails on anything in the browser's console. */
abstract class BrowserTest {
    static Desk desk;
    static Browser browser;

    /** JUnit closes what is in its root's store after the last test. */
    @RegisterExtension
    static final BeforeAllCallback SHARED = context -> {
        desk = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Desk.class);
        browser = desk.browser;
    };

    @BeforeEach
    void atADesk() {
        browser.emulate(1280, "light");
    }

    @AfterEach
    void theConsoleIsClean() {
        desk.tidy();
        assertThat(browser.complaints()).isEmpty();
    }

    /** The selector of a job's row in the overview. */
    static String row(String job) {
        return ".jobs [data-key='?job=" + job + "']";
    }
}
