package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dq.Spelling;
import dq.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/** The page templates. A page embeds its style and script, and its security policy blocks all else. Thread-safe. */
enum Templates {
    OVERVIEW,
    JOB,
    RUN,
    PROJECT,
    NOTICE;

    /** A link, such as one step of a breadcrumb trail. */
    record Link(String text, String href) {}

    /**
     * The title and navigation that surround every page's content.
     *
     * @param trail breadcrumb links to the parent pages; empty for a report
     */
    record Frame(String title, List<Link> trail) {}

    private record Page(Frame frame, Record content, String style, String script, String policy) {}

    private static final class Assets {
        static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/";
        static final String STYLE = read(CHARTS + "dist/uPlot.min.css") + read("page.css");
        static final String SCRIPT = "/*\n" + read(CHARTS + "LICENSE") + "*/\n"
                + read(CHARTS + "dist/uPlot.iife.min.js") + read("charts.js");
        static final String POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:;"
                + " style-src 'unsafe-inline'; script-src 'sha256-" + sha256(SCRIPT) + "'";
    }

    String fill(Frame frame, Record content) {
        return Mustache.compiler()
                .withEscaper(text -> Escapers.HTML.escape(Words.safe(text)))
                .emptyStringIsFalse(true)
                .withLoader(name -> new StringReader(read(name + ".html")))
                .compile(read(Spelling.fold(name()) + ".html"))
                .execute(new Page(frame, content, Assets.STYLE, Assets.SCRIPT, Assets.POLICY));
    }

    /** Reads a resource and normalises its line endings, as a browser does before it hashes a script. */
    private static String read(String resource) {
        try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
