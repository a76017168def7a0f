package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser. It leaves its screenshots in {@code target}. */
class ConsoleIT {
    private static final String TOKEN = "a-token-for-the-tests";
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static final String PIPELINE = """
        CREATE TABLE products AS SELECT column1 AS code, column2 AS category FROM VALUES (0, 'climbing'), (1, 'camping');
        CREATE TABLE orders AS SELECT SEQ4() AS id, id % 2 AS code, id % 90 AS customer, 5 AS units FROM TABLE(GENERATOR(ROWCOUNT => 5000));
        CREATE DYNAMIC TABLE order_lines TARGET_LAG = DOWNSTREAM AS SELECT * FROM orders JOIN products USING (code);
        CREATE DYNAMIC TABLE category_sales TARGET_LAG = '10 minutes' AS SELECT category, SUM(units) AS units FROM order_lines GROUP BY 1;
        CREATE DYNAMIC TABLE customer_sales TARGET_LAG = '1 hour' AS SELECT customer, SUM(units) AS units FROM order_lines GROUP BY 1;
        CREATE DYNAMIC TABLE top_customers TARGET_LAG = '1 hour' AS SELECT * FROM customer_sales WHERE units > 275;
        INSERT INTO orders VALUES (5000, 1, 70, 9), (5001, 0, 71, 2)""";

    @Test
    void aUserSignsInWatchesThePipelineAndWorksItsButtons(@TempDir Path folder) throws IOException {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session();
                FirnServer server = new FirnServer(folder, Map.of("FIRN_TOKEN", TOKEN), "--allow-writes");
                Chromium browser = new Chromium()) {
            session.executeScript(PIPELINE);
            browser.open(server.uri());
            signIn(browser, "not-the-token");
            browser.await("//*[@role='alert'][contains(., 'does not know that token')]");
            signIn(browser, TOKEN);

            browser.click(button("Refresh", "CATEGORY_SALES"));
            browser.await("//*[@id='refreshes']//tr[td='CATEGORY_SALES'][td='INCREMENTAL'][td='MANUAL'][td[7]='2']");
            browser.click(button("Suspend", "TOP_CUSTOMERS"));
            browser.await("//tr[td='MAIN.PUBLIC.TOP_CUSTOMERS'][td='Suspended']");
            assertThat(states(session)).containsOnlyOnce("SUSPENDED");
            assertThat(browser.run(
                            "return ['.node', '.edge', '.mark'].map(each => document.querySelectorAll(each).length)"))
                    .hasToString("[6,5,10]");
            save(browser, "console");

            browser.click(button("Resume", "TOP_CUSTOMERS"));
            browser.await(button("Suspend", "TOP_CUSTOMERS"));
            assertThat(states(session)).containsOnly("RUNNING");

            browser.click("//*[@id='graph']//*[@href='#MAIN.PUBLIC.ORDERS']");
            browser.await("//*[@id='detail'][.//div[dt='Data files'][dd='2']]//tr[td='append'][td='5,000']");

            namesAndErrorsAreText(browser, session);
            assertThat(browser.run("return performance.getEntriesByType('resource').map(each => each.name)"))
                    .isNotEmpty()
                    .allMatch(address -> address.asText().startsWith(server.uri() + "/"));
        }
    }

    private static void namesAndErrorsAreText(Chromium browser, Session session) throws IOException {
        String name = '"' + MARKUP + '"';
        session.execute("CREATE DYNAMIC TABLE " + name
                + " TARGET_LAG = '1 hour' INITIALIZE = ON_SCHEDULE AS SELECT (category || '" + MARKUP
                + "')::INT AS n FROM products");
        browser.click("//*[@id='tables']//a[contains(., 'onerror')]");
        browser.click(button("Refresh", name));

        browser.await("//*[@id='refreshes']//tr[td='FAILED']/td[last()][contains(., '" + MARKUP + "')]");
        browser.await("//*[@role='alert'][contains(., '" + MARKUP + "')]");
        browser.await("//*[@id='detail']/pre[contains(., '" + MARKUP + "')]");
        assertThat(browser.run("return document.images.length").asInt()).isZero();
        save(browser, "console-failure");
    }

    private static void signIn(Chromium browser, String token) {
        browser.await("//form[not(@hidden)]");
        browser.run("document.getElementById('token').value = arguments[0]", token);
        browser.click("//form/button");
    }

    private static String button(String action, String table) {
        return "//button[@aria-label='" + action + " MAIN.PUBLIC." + table + "'][not(@disabled)]";
    }

    private static List<String> states(Session session) {
        return session.query("SHOW DYNAMIC TABLES").toList().stream()
                .map(row -> row.text("scheduling_state"))
                .toList();
    }

    private static void save(Chromium browser, String name) throws IOException {
        Files.write(Files.createDirectories(Path.of("target")).resolve(name + ".png"), browser.screenshot());
    }
}
