__constant uchar DAYS[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

kernel void day_of_year(global const int *month, global int *days)
{
    size_t i = get_global_id(0);
    int total = 0;
    constant uchar *p = DAYS;
    for (int m = 0; m <= month[i] + 1; m++)
        total += *p++;
    days[i] = total;
}
// launch: --groups 1 --group-size 12 --arg i32[12]:iota --arg i32[12]
// expect: out-of-bounds 9
