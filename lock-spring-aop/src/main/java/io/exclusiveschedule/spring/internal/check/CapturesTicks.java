package io.exclusiveschedule.spring.internal.check;

/** Marks the post-processor for {@code @Scheduled} behind which ticks can be seen. */
public interface CapturesTicks {}
