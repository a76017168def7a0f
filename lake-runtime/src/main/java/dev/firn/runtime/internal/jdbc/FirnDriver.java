package dev.firn.runtime.internal.jdbc;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.spi.Version;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:firn:LOCATION}. A connection's properties are the settings of the lakehouse. */
public final class FirnDriver implements Driver {
    static final String PREFIX = "jdbc:firn:";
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
        String location = url.substring(PREFIX.length());
        try {
            SharedLakehouses.Lease lease = LAKEHOUSES.lease(location, settings(location, properties));
            return new JdbcConnection(lease.lake(), lease.lake().session(), lease.release());
        } catch (FirnException e) {
            throw SqlExceptions.of(e, false);
        }
    }

    private static Map<String, String> settings(String location, @Nullable Properties properties) {
        Map<String, String> settings = new HashMap<>();
        if (properties != null) {
            properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
            properties.forEach((name, value) -> settings.put(name.toString(), value.toString()));
        }
        // Tools send these two unasked. Only PostgreSQL has a use for them.
        Map.of("user", Setting.METASTORE_USER, "password", Setting.METASTORE_PASSWORD)
                .forEach((name, setting) -> {
                    String value = settings.remove(name);
                    if (value != null && !value.isBlank() && PostgresUrl.matches(location)) {
                        settings.putIfAbsent(setting.key(), value);
                    }
                });
        return settings;
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        Map<String, String> given = settings("", properties);
        return Setting.all().stream()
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
        throw SqlExceptions.noParentLogger();
    }
}
