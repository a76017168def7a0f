package dev.firn.load;

import static dev.firn.testing.Lakes.rows;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.external.LoadedFile;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them. In the samples, {@code ¶} ends a line. */
class LoadTest {
    private static final List<String> CLEAN = List.of("Zoë|007|1234.50|2026-03-04", "Per|010|-7.25|2026-03-25");

    @TempDir
    static Path dir;

    private static Lakehouse lake;
    private static Session session;

    @BeforeAll
    static void open() {
        lake = Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    private static List<String> load(String text, Charset charset, String options) throws IOException {
        session.execute("CREATE OR REPLACE TABLE t (first_name STRING, code STRING, amount NUMBER(10,2), sold DATE)");
        Path file = Files.write(
                dir.resolve("it's [a] + 100%.txt"), text.replace('¶', '\n').getBytes(charset));
        return session.load("t", List.of(file), options).get(0).messages();
    }

    private static List<String> table() {
        return rows(session, "SELECT * FROM t ORDER BY 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF Sold ,AMOUNT,First Name,code\r¶\r¶2026/03/04, 1234.5 ,Zoe\u0308,\"007\"\r¶,,,\r¶25 Mar 2026,(7.25),Per,010\r¶",
                "first_name;code;amount;sold;\rZoë;007;1.234,50;04.03.2026;\rPer;010;7,25-;25.03.2026;",
                "first_name\tcode\tamount\tsold¶Zoë\t007\t1,234.50\t3/4/2026¶Per\t010\t−7.25\t3/25/2026",
                "[{\"First Name\": \"Zoë\", \"code\": \"007\", \"amount\": \"1234,5\", \"sold\": \"04/03/2026\"},¶"
                        + "{\"First Name\": \"Per\", \"code\": \"010\", \"amount\": -7.25e0, \"sold\": \"25/03/2026\"}]"
            })
    void otherSpellingsGiveTheSameRowsWithoutAWord(String text) throws IOException {
        assertThat(load(text, UTF_8, "")).isEmpty();
        assertThat(table()).isEqualTo(CLEAN);
    }

    @Test
    void encodingsAreWorkedOutOrRefused() throws IOException {
        String text = "first_name,code,amount,sold¶Zoë,007,1234.5,2026-03-04¶Per,010,-7.25,2026-03-25";
        for (Charset charset : List.of(UTF_16, UTF_16LE, Charset.forName("windows-1252"))) {
            load(text, charset, "");
            assertThat(table()).as(charset.name()).isEqualTo(CLEAN);
        }
        assertThatThrownBy(() -> load(text.replace("Zoë", "Ольга"), Charset.forName("windows-1251"), ""))
                .hasMessageContainingAll("line 2", "ENCODING");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Sales, 2026¶¶HEAD¶ONE¶TWO | header is line 3",
                "HEAD¶,,EUR,(day)¶ONE¶TWO | Line 2 holds units",
                "HEAD¶ONE¶HEAD¶TWO | Line 3 is a second header row",
                "HEAD¶ONE¶TWO¶Total,,1227.25,¶¶ | Line 4 is a total row",
                "HEAD¶ONE¶TWO¶,,1227.25, | Line 4 is a total row",
                "HEAD,more¶ONE,x¶TWO,y | no column for more",
                "ONE¶TWO | by position"
            })
    void whatIsLeftOutOrAssumedIsSaid(String layout, String warning) throws IOException {
        String text = layout.replace("HEAD", "first_name,code,amount,sold")
                .replace("ONE", "Zoë,007,1234.5,2026-03-04")
                .replace("TWO", "Per,010,-7.25,2026-03-25");
        assertThat(load(text, UTF_8, "")).singleElement().asString().contains(warning);
        assertThat(table()).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "code,sold¶1,03/04/2026¶2,05/06/2026 | '03/04/2026' is ambiguous | DATE_FORMAT = 'DD/MM/YYYY' | 2026-04-03",
                "code;amount¶1;1.200¶2;5 | '1.200' is ambiguous | DECIMAL_SEPARATOR = ',' | 1200.00",
                "a,b,c,d¶x,1,2,2026-01-01 | no header names a column | PARSE_HEADER = FALSE SKIP_HEADER = 1 | 2026-01-01",
                "code,sold¶1,260304 | serial number | DATE_FORMAT = 'YYMMDD' | 2026-03-04"
            })
    void whatIsAmbiguousIsRefusedUntilTheNamedOptionSettlesIt(String text, String problem, String options, String value)
            throws IOException {
        assertThatThrownBy(() -> load(text, UTF_8, ""))
                .hasMessageContainingAll(problem, "line ", options.split(" ", 2)[0]);
        assertThat(table()).isEmpty();
        load(text, UTF_8, options);
        assertThat(table().get(0)).contains(value);
    }

    @Test
    void aMissingTableIsCreatedWithTypesThatLoseNothing() throws IOException {
        Path file = Lakes.filesUnder(
                        write(
                                "new/a.csv",
                                "Report\nZip code;Id;Price;Day;Ok\n01234;12345678901234567890123;1.234,5;31.01.2026;TRUE\n98765;2;0,25;01.02.2026;false\n"))
                .get(0);
        write("new/_SUCCESS", "{}");
        session.load("fresh", List.of(dir.resolve("new")), "");
        assertThat(rows(session, "SELECT zip_code, id + 1, price * 2, day + 1, NOT ok FROM fresh ORDER BY 1"))
                .containsExactly(
                        "01234|12345678901234567890124|2469.00|2026-02-01|false", "98765|3|0.50|2026-02-02|true");
        assertThat(session.load("fresh", List.of(file), "").get(0).status()).isEqualTo(LoadedFile.Status.LOAD_SKIPPED);
        assertThatThrownBy(() -> session.load("fresh", List.of(write("half/a.csv", "id\n2.5\n")), ""))
                .hasMessageContaining("whole numbers");
    }

    @Test
    void aFirstRowOfWordsIsNeverDroppedOnAGuess() throws IOException {
        assertThatThrownBy(() -> load("first_name,amount,sold¶Vorname,Betrag,Datum¶Per,1,2026-03-04", UTF_8, ""))
                .hasMessageContainingAll("line 2", "second header");
        session.load("flags", List.of(write("flags/a.csv", "a,b\nyes,no\ntrue,false\n")), "");
        assertThat(rows(session, "SELECT a FROM flags")).containsExactlyInAnyOrder("yes", "true");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Shell,,40,¶BP,,30,¶Total,,55, | 3",
                "Shell,,1,¶BP,,2,¶,,3, | 3",
                "Shell,,40,¶Subtotal,,30,¶BP,,5, | 3",
                "A,,1,¶B,,2,¶Subtotal,,3,¶C,,4,¶Subtotal,,4,¶Total,,7, | 3",
                "A,,500,¶B,,1.200,¶C,,2.300,¶Total,,4.000, | 3",
                "A,,33.33,¶B,,33.33,¶C,,33.33,¶Total,,100.00, | 3"
            })
    void aRowIsTakenForATotalOnlyIfItAddsUp(String lines, int count) throws IOException {
        load("first_name,code,amount,sold¶" + lines, UTF_8, "");
        assertThat(table()).hasSize(count);
    }

    @Test
    void dataIsNotTakenForANoteOrForUnits() throws IOException {
        String text = "Zoë,007,1234.5,2026-03-04¶first_name,code,amount,sold¶Per,010,-7.25,2026-03-25";
        assertThatThrownBy(() -> load(text, UTF_8, "")).hasMessageContainingAll("line 1", "SKIP_HEADER = 1");
        load(text, UTF_8, "SKIP_HEADER = 1");
        assertThat(table()).hasSize(1);
        assertThatThrownBy(() -> load("amount¶pending¶1¶2", UTF_8, "")).hasMessageContaining("pending");
    }

    @Test
    void aSingleNestedColumnGetsItsValueAndNotTheWholeRecord() throws IOException {
        session.load("tagged", List.of(write("one/a.json", "{\"tags\": [\"a\", \"b\"]}")), "");
        session.load("tagged", List.of(write("two/a.json", "{\"tags\": [], \"more\": 1}")), "");
        assertThat(rows(session, "SELECT tags FROM tagged")).containsExactlyInAnyOrder("[\"a\",\"b\"]", "[]");

        session.executeScript("CREATE TABLE mine (tags ARRAY); CREATE TABLE raw (tags VARIANT)");
        session.load("mine", List.of(dir.resolve("one")), "");
        session.load("raw", List.of(dir.resolve("two")), "");
        session.load("raw", List.of(dir.resolve("one")), "MATCH_BY_COLUMN_NAME = NONE");
        assertThat(rows(session, "SELECT tags FROM mine")).containsExactly("[\"a\",\"b\"]");
        assertThat(rows(session, "SELECT ARRAY_SIZE(tags:tags) FROM raw")).containsExactlyInAnyOrder("0", "2");
    }

    @Test
    void aColumnOfParquetThatIsLeftOutIsNamed() {
        Path folder = dir.resolve("typed");
        session.executeScript("CREATE TABLE narrow (a INT, c INT); COPY INTO 'file://" + folder
                + "/' FROM (SELECT 1 a, 2 b) FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE");
        assertThat(session.load("narrow", List.of(folder), "").get(0).messages())
                .containsExactly(
                        "The table has no column for B, which was left out.",
                        "The file has no column for C, which is NULL.");
    }

    @Test
    void aSingleColumnMayHaveDecimalCommas() throws IOException {
        session.load("single", List.of(write("single/a.csv", "amount\n1,5\n2,25\n")), "");
        assertThat(rows(session, "SELECT SUM(amount) FROM single")).containsExactly("3.75");
    }

    @Test
    void aLoadThatFailsCreatesNoTable() throws IOException {
        Path folder = write("doubt/a.csv", "day\n03/04/2026\n");
        assertThatThrownBy(() -> session.load("never", List.of(folder), "")).hasMessageContaining("DATE_FORMAT");
        assertThat(rows(session, "SHOW TABLES LIKE 'never'")).isEmpty();
    }

    /** Returns the file's folder. */
    private static Path write(String path, String text) throws IOException {
        Lakes.write(dir.resolve(path), text);
        return dir.resolve(path).getParent();
    }
}
