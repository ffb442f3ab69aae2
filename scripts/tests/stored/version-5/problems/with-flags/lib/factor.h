#pragma once
#ifndef TWO
#define TWO 2
#endif
const int FACTOR = TWO;
