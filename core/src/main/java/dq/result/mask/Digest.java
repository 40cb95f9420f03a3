package dq.result.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Turns a value into a short text that is the same for the same value, and says nothing of it without the key. */
public record Digest(String key) implements Serializable {
    private static final Pattern FORM = Pattern.compile("#[0-9a-f]{12}");

    /** Returns the digest, such as {@code #3fa2c81e09bd}. A digest stays as it is, so masking twice does no harm. */
    public String of(String value) {
        if (isDigest(value)) {
            return value;
        }
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            return "#" + HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)), 0, 6);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static boolean isDigest(String text) {
        return FORM.matcher(text).matches();
    }

    @Override
    public String toString() {
        return "(a key)";
    }
}
