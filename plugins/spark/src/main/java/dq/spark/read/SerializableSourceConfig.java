package dq.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.connector.SourceConfig;
import dq.io.Address;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source's configuration in a form that can be sent to an executor, which parses the rule file's entry again. It may
 * hold passwords. Its paths are absolute, because an executor has a different working folder.
 */
final class SerializableSourceConfig implements Serializable {
    private final String name;
    private final Node entry;
    private final String base;
    private final @Nullable String given;
    private final @Nullable String format;
    private final String givenBase;

    SerializableSourceConfig(SourceConfig.Origin origin) {
        ConfigValue entry = origin.entry();
        Path base = origin.base();
        SourceConfig.Given given = origin.given();
        name = entry.key();
        this.entry = entry.node();
        this.base = base.toAbsolutePath().toString();
        this.given = given == null ? null : whole(given.address());
        format = given == null ? null : given.format();
        givenBase = given != null && given.address() instanceof Address.ConnectorAddress table
                ? table.base().toAbsolutePath().toString()
                : this.base;
    }

    /** Returns text that parses to the same address in any working folder. */
    static String whole(Address address) {
        if (address instanceof Address.File file) {
            return file.path().toAbsolutePath().toString();
        } else if (address instanceof Address.Database database) {
            return database.url();
        } else if (address instanceof Address.ConnectorAddress table) {
            return table.text();
        }
        Address.Login login =
                address instanceof Address.Index index ? index.web().login() : null;
        return login == null
                ? address.toString()
                : address.toString()
                        .replaceFirst("://", "://" + encoded(login.user()) + ":" + encoded(login.password()) + "@");
    }

    private static String encoded(String text) {
        return java.net.URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Rebuilds the configuration. Fails if the entry names a file that does not exist where this code runs. */
    SourceConfig source() {
        Problems problems = new Problems(Problems.Sql.SPARK);
        Optional<SourceConfig> source = SourceConfig.read(
                new ConfigValue(name, entry, problems),
                Path.of(base),
                given == null ? null : new SourceConfig.Given(Address.parse(given, Path.of(givenBase)), format));
        problems.throwIfAny();
        return source.orElseThrow();
    }
}
