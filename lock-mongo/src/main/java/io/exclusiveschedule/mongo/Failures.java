package io.exclusiveschedule.mongo;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoException;
import com.mongodb.MongoSocketException;
import com.mongodb.bulk.WriteConcernError;
import java.util.Set;

/** Tells a server that is changing its primary, or is out of reach, from one that says no. */
final class Failures {

    private static final Set<Integer> FAILOVER = Set.of(
            6, // HostUnreachable, from a router
            91, // ShutdownInProgress
            189, // PrimarySteppedDown
            9001, // SocketException, from a router
            10107, // NotWritablePrimary
            11600, // InterruptedAtShutdown
            11602, // InterruptedDueToReplStateChange
            13435, // NotPrimaryNoSecondaryOk
            13436); // NotPrimaryOrSecondary

    private static final Set<Integer> BUSY_OR_CUT_OFF = Set.of(
            7, // HostNotFound
            24, // LockTimeout
            46, // LockBusy
            50, // MaxTimeMSExpired
            64, // WriteConcernTimeout
            89, // NetworkTimeout
            112, // WriteConflict
            133, // FailedToSatisfyReadPreference: a shard has no primary
            134, // ReadConcernMajorityNotAvailableYet
            202, // NetworkInterfaceExceededTimeLimit
            262, // ExceededTimeLimit
            462, // IngressRequestRateLimitExceeded
            11000, // DuplicateKey: another node wrote the same document at that moment
            11601, // Interrupted
            13388); // StaleConfig

    private Failures() {}

    static boolean isFailover(MongoException failure) {
        return failure instanceof MongoSocketException || FAILOVER.contains(codeOf(failure));
    }

    /** Whether the server has answered, and would answer the same again. */
    static boolean isRefusal(MongoException failure) {
        int code = codeOf(failure);
        return code > 0 && !FAILOVER.contains(code) && !BUSY_OR_CUT_OFF.contains(code);
    }

    /** The server's code, wherever the driver has put it; negative if the server gave none. */
    static int codeOf(MongoException failure) {
        if (failure instanceof MongoBulkWriteException bulk) {
            WriteConcernError unconfirmed = bulk.getWriteConcernError();
            return unconfirmed != null
                    ? unconfirmed.getCode()
                    : bulk.getWriteErrors().get(0).getCode();
        }
        return failure.getCode() < 0 && failure.getCause() instanceof MongoException cause
                ? codeOf(cause)
                : failure.getCode();
    }
}
