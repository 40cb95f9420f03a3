package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Address;
import dq.rule.Node;
import dq.rule.Problems;
import dq.rule.Value;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source as it travels to a worker, which reads its entry in the rule file again. It may hold passwords.
 *
 * Its paths are absolute, since a worker has another working folder.
 */
final class Recipe implements Serializable {
    private final String name;
    private final Node entry;
    private final String base;
    private final @Nullable String given;
    private final @Nullable String format;
    private final String givenBase;

    Recipe(Source.Origin origin) {
        Value entry = origin.entry();
        Path base = origin.base();
        Source.Given given = origin.given();
        name = entry.key();
        this.entry = entry.node();
        this.base = base.toAbsolutePath().toString();
        this.given = given == null ? null : whole(given.address());
        format = given == null ? null : given.format();
        givenBase = given != null && given.address() instanceof Address.Plugged plugged
                ? plugged.base().toAbsolutePath().toString()
                : this.base;
    }

    /** A text that parses to the same address in any working folder. */
    static String whole(Address address) {
        if (address instanceof Address.File file) {
            return file.path().toAbsolutePath().toString();
        } else if (address instanceof Address.Database database) {
            return database.url();
        } else if (address instanceof Address.Plugged plugged) {
            return plugged.text();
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

    /** Fails if the entry names a file that this machine lacks. */
    Source source() {
        Problems problems = new Problems(Problems.Sql.SPARK);
        Optional<Source> source = Source.read(
                new Value(name, entry, problems),
                Path.of(base),
                given == null ? null : new Source.Given(Address.parse(given, Path.of(givenBase)), format));
        problems.throwIfAny();
        return source.orElseThrow();
    }
}
