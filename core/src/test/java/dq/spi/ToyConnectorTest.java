package dq.spi;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import org.junit.jupiter.api.Test;

/** A connector that the main code knows nothing of has every feature of a source. */
class ToyConnectorTest extends InWorkspace {
    @Test
    void itsRowsAreMeasuredAndKeepTheirPositionsAcrossSplits() {
        assertThat(metrics(work.measure("'toy:25'", "type: schema, columns: {square: {max: 600}}"), "total bad"))
                .isEqualTo("25 1");
        assertThat(work.badRecords("m"))
                .map(bad -> pick(bad, "position.row record.n"))
                .containsExactly("25 25");
    }

    @Test
    void itsOwnKeysAreReadAndChecked() {
        assertThat(pick(
                        work.run("{sources: {s: {from: 'toy:25', damaged: true}}, measures: [{type: completeness}]}"),
                        "status sources.s.rows sources.s.malformed"))
                .isEqualTo("fail 22 3");
        assertThatThrownBy(() -> work.measure("{from: 'toy:1', damagd: true}", "type: completeness"))
                .hasMessageContaining("did you mean \"damaged\"?");
    }

    @Test
    void itTakesTheKeysOfEverySourceAndComparesWithAnyOther() {
        work.file("t.csv", "n,square\n2,4.0\n3,10\n");
        assertThat(metrics(
                        work.compare("{from: 'toy:3', where: n > 1}", "t.csv", "type: accuracy, key: [n]"),
                        "matched changed"))
                .isEqualTo("1 1");
    }
}
