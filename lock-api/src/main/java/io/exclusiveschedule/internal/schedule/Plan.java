package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockSpec;
import java.util.List;

/**
 * What a job was told to do.
 *
 * @param schedules those in force on this node: not cancelled, and for an interval, past its initial delay
 * @param keyed whether the record is that of a round, whose work is done under the records of its keys
 * @param recordsEveryTick false where other nodes may run a tick without writing the record
 * @param since from when its schedule and its retries have been deployed
 */
public record Plan(LockSpec spec, List<Schedule> schedules, boolean keyed, boolean recordsEveryTick, Deployed since) {

    Plan withSince(Deployed other) {
        return new Plan(spec, schedules, keyed, recordsEveryTick, other);
    }
}
