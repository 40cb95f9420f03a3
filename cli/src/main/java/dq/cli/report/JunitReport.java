package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.cli.terminal.AnsiStyle;
import dq.result.Labels;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Formats results as JUnit XML, with a suite per result and a test case per measure or source that has a problem. */
public final class JunitReport {
    private final XMLStreamWriter xml;
    private final OutputOptions options;

    private JunitReport(XMLStreamWriter xml, OutputOptions options) {
        this.xml = xml;
        this.options = options;
    }

    /** Returns the XML. A status that does not fail the run is only test output. */
    static String of(List<Result> results, OutputOptions options) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            JunitReport report = new JunitReport(xml, options);
            report.open("testsuites", 0);
            for (Result result : results) {
                report.suite(result);
            }
            report.close(0);
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private void suite(Result result) throws XMLStreamException {
        List<ReportEntry> findings = ReportEntry.of(result);
        open("testsuite", 1);
        attribute("name", result.window() == null ? result.job() : result.job() + " " + result.window());
        attribute("tests", findings.size());
        attribute(
                "failures",
                findings.stream()
                        .filter(finding -> element(finding).equals("failure"))
                        .count());
        attribute(
                "errors",
                findings.stream()
                        .filter(finding -> element(finding).equals("error"))
                        .count());
        attribute("timestamp", result.time());
        properties(result.labels(), 2);
        for (ReportEntry finding : findings) {
            open("testcase", 2);
            attribute("name", finding.name());
            attribute("classname", result.job());
            properties(finding.labels(), 3);
            body(finding);
            close(2);
        }
        if (!result.warnings().isEmpty()) {
            open("system-err", 2);
            xml.writeCharacters(result.warnings().stream().map(AnsiStyle::safe).collect(joining("\n")));
            xml.writeEndElement();
        }
        close(1);
    }

    private void properties(Labels labels, int depth) throws XMLStreamException {
        if (labels.equals(Labels.NONE)) {
            return;
        }
        open("properties", depth);
        property("description", labels.description(), depth + 1);
        property("owner", labels.owner(), depth + 1);
        for (String tag : labels.tags()) {
            property("tag", tag, depth + 1);
        }
        close(depth);
    }

    private void property(String name, String value, int depth) throws XMLStreamException {
        if (!value.isEmpty()) {
            open("property", depth);
            attribute("name", name);
            attribute("value", value);
            xml.writeEndElement();
        }
    }

    private String element(ReportEntry finding) {
        return finding.status() == Status.ERROR
                ? "error"
                : finding.status().compareTo(options.leastFailure()) >= 0 ? "failure" : "system-out";
    }

    private void body(ReportEntry finding) throws XMLStreamException {
        open(element(finding), 3);
        if (!element(finding).equals("system-out")) {
            attribute("message", finding.reasons());
            attribute("type", finding.status().label());
        }
        List<String> lines =
                new ArrayList<>(List.of(AnsiStyle.safe(finding.summary().line())));
        if (finding.status() != Status.PASS) {
            lines.addAll(new TextReport(AnsiStyle.PLAIN, Integer.MAX_VALUE, options.badRecords()).explanation(finding));
        }
        xml.writeCharacters(String.join("\n", lines));
        xml.writeEndElement();
    }

    private void open(String element, int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
    }

    private void close(int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    /** Writes an attribute with control characters replaced, as XML 1.0 cannot hold most of them even if escaped. */
    private void attribute(String name, Object value) throws XMLStreamException {
        xml.writeAttribute(name, AnsiStyle.safe(value.toString()));
    }
}
