// The driver's calls about streams, events and launches.

#include "Entry.h"

using namespace fake;

CUresult cuStreamCreate(CUstream *Out, unsigned Flags) {
  IN_CONTEXT;
  return give(Out, Current.createStream(!(Flags & CU_STREAM_NON_BLOCKING)));
}

CUresult cuStreamDestroy(CUstream Handle) {
  ON_STREAM(Handle);
  S->Destroyed = true;
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream Handle) {
  ON_STREAM(Handle);
  if (S->Capturing)
    return S->Capturing->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  TRY(S->checkImplicitCapture());
  TRY(checkUnsafeCall());
  return S->nextStart() > machine().Now ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream Handle) {
  ON_STREAM(Handle);
  if (CUresult State = cuStreamQuery(Handle); State != CUDA_ERROR_NOT_READY)
    return State;
  machine().waitUntil(S->nextStart());
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  IN_CONTEXT;
  for (Stream *S : Current.Streams)
    if (S->Capturing)
      return S->Capturing->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  machine().waitUntil(Current.idleAt());
  return CUDA_SUCCESS;
}

CUresult cuCtxRecordEvent(CUcontext, CUevent Marker) {
  IN_CONTEXT;
  for (Stream *S : Current.Streams)
    if (S->Capturing)
      return S->Capturing->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  as<Event>(Marker).Time = Current.idleAt();
  return CUDA_SUCCESS;
}

// The value comes only when the host has waited for it.
CUresult cuStreamWaitValue32(CUstream Handle, CUdeviceptr, cuuint32_t,
                             unsigned) {
  ON_STREAM(Handle);
  S->BusyUntil = S->nextStart() + 1e12;
  return CUDA_SUCCESS;
}

// The function takes none of the GPU's time.
CUresult cuLaunchHostFunc(CUstream Handle, CUhostFn Function, void *Data) {
  ON_STREAM(Handle);
  Function(Data);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream Handle, CUstreamCaptureStatus *Status) {
  ON_STREAM(Handle);
  *Status = !S->Capturing               ? CU_STREAM_CAPTURE_STATUS_NONE
            : S->Capturing->Invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                        : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  return S->checkImplicitCapture(/*Invalidate=*/false);
}

CUresult cuStreamBeginCapture(CUstream Handle, CUstreamCaptureMode Mode) {
  ON_STREAM(Handle);
  if (S->isLegacy())
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  S->Capturing = {new Graph, Mode, std::this_thread::get_id()};
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream Handle, CUgraph *Out) {
  ON_STREAM(Handle);
  if (!S->Capturing)
    return CUDA_ERROR_ILLEGAL_STATE;
  Capture Ended = *S->Capturing;
  S->Capturing.reset();
  if (Ended.Invalidated)
    return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  return give(Out, Ended.Result);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *Mode) {
  Call Entered;
  std::swap(*Mode, captureMode());
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *Out, unsigned) {
  IN_CONTEXT;
  return give(Out, new Event);
}

CUresult cuEventDestroy(CUevent Handle) {
  Call Entered;
  if (!as<Event>(Handle).usable("event", true))
    return CUDA_ERROR_INVALID_HANDLE;
  as<Event>(Handle).Destroyed = true;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent Marker, CUstream Handle) {
  ON_STREAM(Handle);
  return Entered.NoOp ? CUDA_SUCCESS : S->record(as<Event>(Marker));
}

CUresult cuStreamWaitEvent(CUstream Handle, CUevent Marker, unsigned) {
  ON_STREAM(Handle);
  S->BusyUntil = std::max(S->BusyUntil, as<Event>(Marker).Time);
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent Handle) {
  Call Entered;
  if (!as<Event>(Handle).usable("event", true))
    return CUDA_ERROR_INVALID_HANDLE;
  TRY(checkUnsafeCall());
  return as<Event>(Handle).Time > machine().Now ? CUDA_ERROR_NOT_READY
                                                : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent Handle) {
  Call Entered;
  machine().waitUntil(as<Event>(Handle).Time);
  return cuEventQuery(Handle);
}

CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start, CUevent End) {
  Call Entered;
  for (CUevent Handle : {Start, End}) {
    TRY(cuEventQuery(Handle));
    if (as<Event>(Handle).Time < 0)
      return CUDA_ERROR_INVALID_HANDLE;
  }
  *Milliseconds = (as<Event>(End).Time - as<Event>(Start).Time) / 1000;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction Kernel, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned BlockX, unsigned BlockY,
                        unsigned BlockZ, unsigned Shared, CUstream Handle,
                        void **Args, void **) {
  if (Call Entered; Entered.NoOp)
    return CUDA_SUCCESS;
  ON_STREAM(Handle);
  Launch Work{&as<Function>(Kernel),
              {GridX, GridY, GridZ},
              {BlockX, BlockY, BlockZ},
              Shared};
  Work.readArgs(Args);
  return S->launch(Work);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *C, CUfunction Kernel,
                          void **Args, void **Extra) {
  return cuLaunchKernel(Kernel, C->gridDimX, C->gridDimY, C->gridDimZ,
                        C->blockDimX, C->blockDimY, C->blockDimZ,
                        C->sharedMemBytes, C->hStream, Args, Extra);
}
