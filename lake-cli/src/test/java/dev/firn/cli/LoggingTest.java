package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** The logging backend that the command ships with. */
class LoggingTest {
    @Test
    void firnsWarningsAndNoticesArePrintedAndItsLibrariesAreQuiet() {
        assertThat(LoggerFactory.getLogger(Lakehouse.class).isInfoEnabled()).isTrue();
        assertThat(LoggerFactory.getLogger(Lakehouse.class).isDebugEnabled()).isFalse();
        assertThat(LoggerFactory.getLogger("org.apache.iceberg.Table").isErrorEnabled())
                .isFalse();
    }
}
