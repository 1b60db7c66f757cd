package io.exclusiveschedule.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.test.server.SqlServer;
import org.junit.jupiter.api.Test;

class SigtermTest {

    @Test
    void promise1_theRunEndsUndisturbedAndThenTheOtherNodeNeedNotWaitForTheLease() throws Exception {
        try (SqlServer database = SqlServer.start(SqlServer.Kind.H2)) {
            Launch launch = Launch.on("jdbc").with(database).set("spring.profiles.active", "slow");
            try (Node leaving = launch.start()) {
                leaving.awaitSaid("slow-began", 1);
                try (Node staying = launch.start()) {
                    staying.awaitSaid("skipped slow HELD", 1);

                    leaving.sigterm();
                    leaving.awaitSaid("closing", 1);
                    staying.awaitMore("skipped slow HELD", 5);
                    assertThat(staying.said("slow-began")).isEmpty();
                    leaving.letJobGoOn();

                    String ended = leaving.awaitSaid("slow-ended", 1).get(0);
                    String began = staying.awaitSaid("slow-began", 1).get(0);
                    assertThat(ended).endsWith(" undisturbed");
                    assertThat(Node.timeOf(began)).isAfter(Node.timeOf(ended));
                    assertThat(leaving.awaitExit()).isEqualTo(128 + 15);
                    assertThat(leaving.said("slow-began")).hasSize(1);
                }
            }
        }
    }
}
