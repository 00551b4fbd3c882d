#include "system/waiting.h"

#include "system/windows/win32.h"

void system_sleep_while(atomic_uint *word, unsigned value) {
  WaitOnAddress((void *)word, &value, sizeof value, INFINITE);
}

void system_wake_sleepers(atomic_uint *word) {
  WakeByAddressAll((void *)word);
}

void system_sleep(int32_t milliseconds) {
  Sleep((DWORD)milliseconds);
}
