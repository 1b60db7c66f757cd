package io.exclusiveschedule.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium, headless. Nothing is downloaded. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        Optional<File> chromedriver = onPath("chromedriver");
        String cure = "The browser tests need Chromium and chromedriver: run scripts/install-servers chromium";
        assumeTrue(chromedriver.isPresent() || Boolean.parseBoolean(System.getenv("CI")), cure);
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        onPath("chromium").ifPresent(options::setBinary);
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow(() -> new AssertionError(cure)))
                        .build(),
                options);
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Kolkata"));
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }

    void signIn(String page, String user) {
        open(page);
        fillInTheForm(user);
    }

    void fillInTheForm(String user) {
        patiently(() -> driver.findElement(By.name("username")).sendKeys(user));
        driver.findElement(By.name("password")).sendKeys(Shop.PASSWORD, Keys.ENTER);
        sees(".brand", "Exclusive Schedule");
        // Those of the sign-in form.
        complaints();
    }

    void back() {
        driver.navigate().back();
    }

    void open(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    void emulate(int width, String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    /** The text of each element that the CSS selector finds. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) script(
                "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)", selector);
        return texts.stream().map(String.class::cast).toList();
    }

    /** Waits for an element that has all these texts. */
    void sees(String selector, String... texts) {
        eventually(() -> assertThat(texts(selector))
                .as(() -> selector + " in: " + texts("body"))
                .anySatisfy(text -> assertThat(text).contains(texts)));
    }

    /** Spares the wait for each refresh, by telling the page that its tab has come back into view. */
    void eventually(ThrowingRunnable assertion) {
        long[] nudgeAt = {System.nanoTime()};
        patiently(() -> {
            if (System.nanoTime() - nudgeAt[0] > Duration.ofMillis(500).toNanos()) {
                script("document.dispatchEvent(new Event('visibilitychange'))");
                nudgeAt[0] = System.nanoTime();
            }
            assertion.run();
        });
    }

    void patiently(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(45))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(assertion);
    }

    /** Clicks the first enabled element that the selector finds and whose text begins so, once there is one. */
    void click(String selector, String text) {
        eventually(() -> driver.findElements(By.cssSelector(selector + ":not([aria-disabled])")).stream()
                .filter(element -> element.getText().startsWith(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + selector + " \"" + text + "\" in: " + texts("body")))
                .click());
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void tabTo(String text) {
        for (int presses = 0; presses < 30 && !texts(":focus").equals(List.of(text)); presses++) {
            press(Keys.TAB);
        }
        assertThat(texts(":focus")).containsExactly(text);
    }

    /** Presses one of a job's buttons, and says yes to the question that has this text. */
    void act(String action, String inTheQuestion) {
        click(".title button", action);
        sees("dialog[open]", inTheQuestion);
        click("dialog[open] button", action);
    }

    /** Waits until the selector finds these texts and no others. */
    void seesOnly(String selector, String... texts) {
        eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
    }

    /** Sets a field at once, since the keys for a date depend on the browser's language. */
    void fill(String field, String value) {
        script(
                "const field = document.getElementsByName(arguments[0])[0]; field.value = arguments[1];"
                        + "field.dispatchEvent(new Event('input', {bubbles: true}))",
                field,
                value);
    }

    double measure(String expression) {
        return ((Number) script("return " + expression)).doubleValue();
    }

    /** Runs one of the scripts beside this class, which return what they find wrong with the page. */
    List<?> faults(String check) {
        try (InputStream script = Browser.class.getResourceAsStream(check + ".js")) {
            return (List<?>) script(new String(script.readAllBytes(), UTF_8) + "\nreturn faults();");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** What the console has gained since the last call: script errors, and breaches of the content security policy. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
