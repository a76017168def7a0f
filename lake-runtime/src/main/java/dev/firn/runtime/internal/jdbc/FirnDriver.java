package dev.firn.runtime.internal.jdbc;

import dev.firn.api.FirnException;
import dev.firn.runtime.internal.Version;
import dev.firn.runtime.internal.settings.Setting;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:firn:LOCATION}. A connection's properties are the settings of the lakehouse. */
public final class FirnDriver implements Driver {
    private static final String PREFIX = "jdbc:firn:";
    private static final SharedLakehouses LAKEHOUSES = new SharedLakehouses();

    static {
        try {
            DriverManager.registerDriver(new FirnDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        try {
            return new JdbcConnection(url, LAKEHOUSES.lease(url.substring(PREFIX.length()), settings(properties)))
                    .proxy();
        } catch (FirnException e) {
            throw SqlExceptions.of(e);
        }
    }

    private static Map<String, String> settings(@Nullable Properties properties) {
        Map<String, String> settings = new HashMap<>();
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
            properties.forEach((name, value) -> settings.put(name.toString(), value.toString()));
        }
        // Tools send these two unasked. Whoever can read the folder can open the lakehouse.
        settings.remove("user");
        settings.remove("password");
        return settings;
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        Map<String, String> given = settings(properties);
        return Arrays.stream(Setting.values())
                .map(setting -> new DriverPropertyInfo(setting.key(), given.get(setting.key())))
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return Version.MAJOR;
    }

    @Override
    public int getMinorVersion() {
        return Version.MINOR;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("Firn does not use java.util.logging", "0A000");
    }
}
