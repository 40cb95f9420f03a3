package dq.connector.jdbc;

import dq.Plugins;
import dq.Secrets;
import dq.io.Address;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Connects to a database, and keeps its password out of error messages. */
public final class JdbcLogin {
    private static final int TIMEOUT_SECONDS = 10;

    /** How long a server may send nothing. It is long, since a query may sort a whole table before its first row. */
    private static final Duration MAX_SILENCE = Duration.ofMinutes(30);

    private static final Pattern USER =
            Pattern.compile("(?s)(jdbc:(?:postgresql|mariadb|mysql)://)([^:/?@]*):([^?]*)@([^@]*)");
    private static final Pattern SECRET =
            Pattern.compile("(?i)(?:pass\\w*|pwd|secret|token)=([^&;]+)|:[\\w$]+/([^@]+)@|//[^:/]*:([^@]+)@");

    private final Address.Database address;
    private final Properties properties = new Properties();
    private final List<String> secrets = new ArrayList<>();
    private final String url;

    public JdbcLogin(Address.Database address, Map<String, String> given) {
        this.address = address;
        Matcher user = USER.matcher(address.url());
        // Users write USER:PASSWORD@HOST, although none of the three drivers supports that form.
        if (user.matches()) {
            properties.put("user", Address.Login.decoded(user.group(2)));
            properties.put("password", Address.Login.decoded(user.group(3)));
        }
        url = user.matches() ? user.group(1) + user.group(4) : address.url();
        if (url.matches("jdbc:(mariadb|mysql):.*")) {
            // Turn off the driver's conversions: a TINYINT(1) can hold 2, and a YEAR is not a date.
            properties.putAll(Map.of("tinyInt1isBit", "false", "yearIsDateType", "false", "allowLocalInfile", "false"));
            properties.put("useServerPrepStmts", "true");
            properties.put("socketTimeout", Long.toString(MAX_SILENCE.toMillis()));
        }
        if (url.startsWith("jdbc:postgresql:")) {
            properties.put("tcpKeepAlive", "true");
            properties.put("socketTimeout", Long.toString(MAX_SILENCE.toSeconds()));
            properties.put("loginTimeout", Integer.toString(TIMEOUT_SECONDS));
        }
        properties.putAll(given);
        SECRET.matcher(address.url())
                .results()
                .forEach(found -> IntStream.rangeClosed(1, found.groupCount())
                        .mapToObj(found::group)
                        .filter(Objects::nonNull)
                        .forEach(secrets::add));
        properties.stringPropertyNames().stream()
                .filter(name -> SECRET.matcher(name + "=x").find())
                .forEach(name -> secrets.add(properties.getProperty(name)));
    }

    public Connection connect() throws SQLException {
        Drivers.POSTGRESQL_LOG.setLevel(Level.OFF);
        DriverManager.setLoginTimeout(TIMEOUT_SECONDS);
        // MariaDB's driver also connects to MySQL. It is used unless MySQL's own driver is in lib/.
        for (String spelling : List.of(url, url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"))) {
            for (Driver driver : Drivers.ALL) {
                if (driver.acceptsURL(spelling)) {
                    return spelling.startsWith("jdbc:mariadb:")
                            ? preferTls(driver, spelling)
                            : driver.connect(spelling, properties);
                }
            }
        }
        throw new SQLException(
                url.startsWith("jdbc:postgresql:")
                        ? "the address is jdbc:postgresql://HOST:PORT/DATABASE, with %XX for signs in its parameters"
                        : "no driver knows this address; put the driver's jar into " + Plugins.libFolder());
    }

    /**
     * Connects with TLS if the server offers it, as MySQL's own client does. A default MySQL 8 account cannot log in
     * without TLS. MariaDB's driver has no such mode, so this falls back to a second, plain connection. If the user has
     * configured TLS, that setting is used instead.
     */
    private Connection preferTls(Driver driver, String address) throws SQLException {
        if ((address + properties.keySet()).matches("(?is).*\\b(sslMode|useSsl|localSocket|pipe)\\b.*")) {
            return driver.connect(address, properties);
        }
        Properties encrypted = new Properties();
        encrypted.putAll(properties);
        encrypted.put("sslMode", "trust");
        try {
            return driver.connect(address, encrypted);
        } catch (SQLException e) {
            if (!(e.getMessage() + " " + e.getCause()).matches("(?is).*(\\bssl\\b|javax\\.net\\.ssl).*")) {
                throw e;
            }
            return driver.connect(address, properties);
        }
    }

    /** Returns the driver's error message on one line, with secrets masked. */
    public String reason(SQLException failure) {
        String reason = Secrets.maskWords(
                secrets,
                String.valueOf(failure.getMessage())
                        .replace(address.url(), address.toString())
                        .replace(url, address.toString()));
        if (Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(SocketTimeoutException.class::isInstance)) {
            reason += " (the server was silent for too long; the driver's socketTimeout property sets how long)";
        }
        return reason.strip().replaceAll("\\s*\\R\\s*", "; ").replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "");
    }

    /** The available JDBC drivers, which are loaded when the first database is read. */
    private static final class Drivers {
        /**
         * The PostgreSQL driver's logger, which is turned off because it prints an unparsable address with its
         * password. This field keeps the logger from being garbage collected, which would reset its level.
         */
        static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

        static final List<Driver> ALL = find();

        private static List<Driver> find() {
            return ServiceLoader.load(Driver.class, Plugins.libLoader()).stream()
                    // DuckDB's driver is not a source, and loading it here would start DuckDB twice.
                    .filter(provider -> !provider.type().getName().startsWith("org.duckdb."))
                    .map(ServiceLoader.Provider::get)
                    .toList();
        }
    }
}
