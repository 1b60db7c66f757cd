package io.exclusiveschedule.drills.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class TimelineTest {

    @Test
    void drawsOneLanePerNodeWithItsFaultsAndKeepsTheTitleText() throws Exception {
        History history = new Story()
                .start(0, "a", Job.POLL, 1, 0, 1)
                .killed(1_000)
                .event(3_000, "a5", Event.Kind.UP, "", 0)
                .until(6_000)
                .history();

        String svg = Timeline.draw(history, "<a> & b", List.of());

        Document picture =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(svg)));
        assertThat(picture.getDocumentElement().getTextContent().lines())
                .containsOnlyOnce("<a> & b", "node a", "node b", "store", "kill -9", "×", "5 s");
    }
}
